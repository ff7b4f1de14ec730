mode: verify
target: kafka
name: kafka-min-isr-1
nodes: 2
controllers: 1
rate: 20
duration: 1s
timeline:
  - at 5s pause the follower
  - after 5s wipe the others for 3s
  - after 12s heal
set:
  topic.min.insync.replicas: 1
catalog:
  title: acks=all with min.insync.replicas=1 and a failed disk
  mechanism: >
    acks=all waits only for the replicas that are in sync, and Kafka's default lets that be the leader alone.
    What it acknowledges then goes with its disk, and the follower cuts its own log to match. With two,
    the leader refuses sends while it is alone, and the follower remains fit to take over.
  expect: lost-messages, truncated-messages
  fix:
    set:
      topic.min.insync.replicas: 2
