mode: verify
target: rocketmq
name: rocketmq-async-replication
duration: 35s
timeline:
  - at 2s partition-leader until failover
set:
  broker.allAckInSyncStateSet: false
  producer.pollNameServerInterval: 30000
catalog:
  title: Asynchronous replication and an isolated master
  mechanism: >
    As RocketMQ ships, a master acknowledges from its own log, and goes on doing so when it is cut off, while
    producers look for a new one only every 30 s. At the heal it discards all that its successor lacks.
    With allAckInSyncStateSet=true it waits for every slave that could succeed it. In 5.4.0 to 5.5.1 a
    defect still loses the sends that are waiting as it steps down.
  expect: lost-messages
  fix:
    set:
      broker.allAckInSyncStateSet: true
