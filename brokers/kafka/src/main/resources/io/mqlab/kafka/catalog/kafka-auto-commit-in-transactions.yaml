mode: verify
target: kafka
name: kafka-auto-commit-in-transactions
workload: transactions
nodes: 1
fault: none
duration: 15s
set:
  consumer.enable.auto.commit: true
  consumer.auto.commit.interval.ms: 10
catalog:
  title: Transactions beside the consumer's default auto-commit
  mechanism: >
    A transaction holds the offsets that it is given, but the consumer goes on committing its own, outside
    it. When a transformer stops in the middle of a transaction, its outputs are aborted and its offsets
    stay. No one reads those inputs again.
  expect: lost-writes, duplicate-writes, torn-transactions
  fix:
    set:
      consumer.enable.auto.commit: false
