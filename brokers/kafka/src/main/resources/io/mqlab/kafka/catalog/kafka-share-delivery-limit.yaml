mode: verify
target: kafka
name: kafka-share-delivery-limit
nodes: 1
consumers: 1
duration: 1s
rate: 40
processing-time: 25ms
timeline:
  - at 3s kill-consumer for 1s
  - after 3s kill-consumer for 1s
  - after 3s kill-consumer for 1s
  - after 3s kill-consumer for 1s
set:
  consumer.group.protocol: share
  broker.group.share.delivery.count.limit: 2
catalog:
  title: A share group gives up on messages that no one has seen
  mechanism: >
    The broker counts an attempt when it hands a message out, and a consumer takes many at a time. If it
    dies, they have all had an attempt. At the limit the broker archives them. So a limit that is meant for
    poison also takes the good messages beside it. A higher one outlasts more crashes.
  expect: lost-messages
  fix:
    set:
      broker.group.share.delivery.count.limit: 10
