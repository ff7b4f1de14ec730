mode: verify
target: kafka
name: kafka-offsets-one-replica
rate: 100
consumers: 1
processing-time: 15ms
duration: 1s
timeline:
  - at 6s wipe the coordinator for 3s
set:
  broker.offsets.topic.replication.factor: 1
  consumer.auto.offset.reset: latest
  consumer.max.poll.records: 20
catalog:
  title: Committed offsets on one disk
  mechanism: >
    Kafka's sample configuration gives the topic of offsets one replica, and a cluster that grows keeps
    that. When its disk fails, every group loses its place. Under the default auto.offset.reset=latest the
    consumers jump to the end, and pass over their backlog, though it is safe on three replicas.
  expect: lost-messages
  fix:
    set:
      broker.offsets.topic.replication.factor: 3
