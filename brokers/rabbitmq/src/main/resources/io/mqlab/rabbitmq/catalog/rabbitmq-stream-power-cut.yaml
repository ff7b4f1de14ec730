mode: verify
target: rabbitmq
name: rabbitmq-stream-power-cut
nodes: 1
consumers: 1
duration: 1s
timeline:
  - at 4s crash-all-nodes for 1s
set:
  queue.x-queue-type: stream
catalog:
  title: A stream and a power cut on every node
  mechanism: >
    A stream confirms a message once its replicas have handed it to the system, and never syncs. When they
    all lose power, its last seconds are gone. A quorum queue syncs before it confirms.
  expect: lost-messages, truncated-messages
  fix:
    set:
      queue.x-queue-type: quorum
