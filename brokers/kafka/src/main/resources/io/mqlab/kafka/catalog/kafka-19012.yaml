mode: verify
target: kafka
name: kafka-19012
client-version: 4.1.1
nodes: 2
controllers: 1
replicas: 1
topics: 4
partitions: 2
producers: 1
in-flight: 1000
rate: 60
size: 9KiB
duration: 25s
bandwidth: 64KiB
timeline:
  - at 2s slow-link n1 for 20s
set:
  producer.enable.idempotence: false
  producer.send.buffer.bytes: 4096
  producer.request.timeout.ms: 3000
  producer.delivery.timeout.ms: 3000
catalog:
  title: A reused buffer sends messages to the wrong topic
  mechanism: >
    A batch that expires gives its buffer back at once, even while the buffer waits to be written to a
    slow socket. Another batch fills it, and goes out under the first one's topic. Its checksum does not
    cover the topic, so the broker takes it, and that topic's readers get messages that are not theirs.
  report: https://issues.apache.org/jira/browse/KAFKA-19012
  affected: 2.8 to 3.9.1, 4.0.0 to 4.0.1, 4.1.0 to 4.1.1
  fixed: 3.9.2, 4.0.2, and 4.1.2 and later
  expect: unexpected-messages
  fix:
    client-version: 4.1.2
