mode: verify
target: kafka
name: kafka-13598
client-version: 3.1.0
nodes: 1
consumers: 1
guarantee: exactly-once
duration: 1s
request: Produce
timeline:
  - at 2s lost-response for 3s
set:
  producer.delivery.timeout.ms: 30000
catalog:
  title: A producer that is idempotent only on paper
  mechanism: >
    From 3.0 on, enable.idempotence is true by default, and the producer logs it so. But two releases turn
    it on only if the application sets it. A send whose answer is lost is then written again by its retry.
  report: https://issues.apache.org/jira/browse/KAFKA-13598
  affected: 3.0.0, 3.1.0
  fixed: 3.0.1, and 3.1.1 and later
  expect: duplicated-messages
  fix:
    client-version: 3.1.1
