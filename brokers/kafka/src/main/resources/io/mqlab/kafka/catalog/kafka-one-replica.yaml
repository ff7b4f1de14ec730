mode: verify
target: kafka
name: kafka-one-replica
replicas: 1
rate: 20
duration: 1s
timeline:
  - at 5s crash the leader for 1s
catalog:
  title: One replica and a power cut on one node
  mechanism: >
    A topic gets one replica unless it, or default.replication.factor, asks for more. Then acks=all means
    one copy, however many brokers there are. When that node loses power, what it had not synced is gone.
  expect: lost-messages, truncated-messages
  fix:
    replicas: 3
