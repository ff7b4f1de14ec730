mode: verify
target: kafka
name: kafka-17754
workload: transactions
broker-version: 3.9.2
nodes: 1
duration: 1s
request: EndTxn
timeline:
  - at 3s late-request for 20s
catalog:
  title: A late EndTxn ends the next transaction
  mechanism: >
    A request to commit or abort does not say which of a producer's transactions it is for. One that is
    delayed past its retry ends whichever is open when it arrives. So readers see part of a transaction,
    or one that was aborted. Version 2 of the protocol raises the epoch after every transaction. It needs
    both the brokers and the clients from 4.0 on, with the feature transaction.version at 2.
  report: https://issues.apache.org/jira/browse/KAFKA-17754
  affected: 0.11 to 3.9
  fixed: 4.0.0 and later
  expect: aborted-reads, torn-transactions, lost-writes, duplicate-writes
  fix:
    broker-version: 4.4.0
    client-version: 4.4.0
