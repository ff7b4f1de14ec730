mode: verify
target: kafka
name: kafka-share-delivery-limit
nodes: 1
consumers: 1
duration: 1s
request: ShareFetch
timeline:
  - at 2s lost-response for 20s
set:
  consumer.group.protocol: share
  broker.group.share.delivery.count.limit: 2
catalog:
  title: A share group gives up on messages that no one has seen
  mechanism: >
    The broker counts an attempt when it hands a message out, whether or not its answer arrives. At the
    limit it archives the message. So a limit that is meant for poison also takes good messages during
    trouble on the network. A higher limit outlasts more of it.
  expect: lost-messages
  fix:
    set:
      broker.group.share.delivery.count.limit: 10
