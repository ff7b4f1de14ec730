mode: verify
target: kafka
name: kafka-18641
client-version: 3.9.2
nodes: 1
consumers: 1
rate: 100
processing-time: 10ms
duration: 1s
timeline:
  - at 4s kill-consumer for 1s
  - after 8s kill-consumer for 1s
set:
  consumer.group.protocol: consumer
  consumer.auto.commit.interval.ms: 100
catalog:
  title: Auto-commit runs ahead of the application
  mechanism: >
    Under group.protocol=consumer a background thread does the commits. It reads the positions while poll
    is moving them, and so commits records that the application has only just been given. If the consumer
    dies before it has processed them, its successor begins after them.
  report: https://issues.apache.org/jira/browse/KAFKA-18641
  affected: 3.7 to 3.9
  fixed: 4.0.0 and later
  expect: lost-messages
  fix:
    client-version: 4.0.2
