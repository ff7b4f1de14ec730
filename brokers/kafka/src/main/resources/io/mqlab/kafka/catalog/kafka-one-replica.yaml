mode: verify
target: kafka
name: kafka-one-replica
replicas: 1
duration: 1s
timeline:
  - at 3s wipe the leader for 3s
catalog:
  title: One replica and a failed disk
  mechanism: >
    A topic gets one replica unless it, or default.replication.factor, asks for more. Then acks=all means
    one copy, however many brokers there are. A node that returns with a new disk leads an empty log.
  expect: lost-messages, truncated-messages
  fix:
    replicas: 3
