mode: verify
target: rabbitmq
name: rabbitmq-no-confirms
nodes: 1
duration: 1s
timeline:
  - at 2s pause n1
  - after 1s kill n1 for 1s
  - then heal
set:
  producer.confirms: false
catalog:
  title: Publishing without confirms
  mechanism: >
    A publish has no answer unless the channel asks for confirms, and clients do not ask by default. It
    counts as done once the socket has taken it. What a node has not yet stored when it dies is gone,
    even from a quorum queue, and no one is told.
  expect: lost-messages
  fix:
    set:
      producer.confirms: true
