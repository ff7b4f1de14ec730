mode: verify
target: kafka
name: kafka-retry-reordering
nodes: 1
consumers: 1
in-flight: 20
guarantee: ordered
duration: 1s
request: Produce
timeline:
  - at 2s late-request for 4s
set:
  producer.enable.idempotence: false
  producer.delivery.timeout.ms: 30000
catalog:
  title: Reordering from retries without idempotence
  mechanism: >
    A producer has up to five batches in flight on a connection. When that fails, each is retried on its
    own, and they need not go again in their first order. An idempotent producer numbers its batches, and
    the broker takes them only in turn.
  expect: reordered-messages
  fix:
    set:
      producer.enable.idempotence: true
