mode: verify
target: rocketmq
name: rocketmq-8239
broker-version: 5.2.0
nodes: 1
consumers: 1
in-flight: 50
rate: 1000
duration: 1s
timeline:
  - at 4s crash-all-nodes for 1s
  - after 12s crash-all-nodes for 1s
catalog:
  title: Consumers read ahead of the flush, and then skip messages
  mechanism: >
    With SYNC_FLUSH a send is acknowledged once it is on the disk, but consumers get it sooner. A power cut
    takes the messages between, and new ones are given their offsets. The consumers have passed those
    offsets, and so never get the new messages, though they were acknowledged.
  report: https://github.com/apache/rocketmq/issues/8239
  affected: 4.0 to 5.2
  fixed: 5.3.0 and later
  expect: lost-messages
  fix:
    broker-version: 5.3.3
