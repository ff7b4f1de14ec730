mode: verify
target: rocketmq
name: rocketmq-7689
broker-version: 5.1.4
controllers: 1
in-flight: 50
duration: 1s
timeline:
  - at 4s pause the followers for 2s
  - at 5s kill the leader and c1 for 1s
catalog:
  title: A master that restarts with its controller gives offsets out twice
  mechanism: >
    A master recovers its queues only as far as its slaves had confirmed. With the controller down too, no
    other node takes over, so it leads again, and new messages share queue offsets with the unconfirmed ones.
  report: https://github.com/apache/rocketmq/issues/7689
  affected: 5.0 to 5.1
  fixed: 5.2.0 and later
  expect: lost-messages, truncated-messages
  fix:
    broker-version: 5.3.3
