mode: verify
target: kafka
name: kafka-unsynced-time-index
nodes: 1
rate: 10
duration: 1s
timeline:
  - at 6s crash-all-nodes for 1s
set:
  topic.flush.messages: 1
  # These only hasten what the defaults do too: a segment is closed, and retention looks at it.
  topic.segment.ms: 1000
  broker.log.flush.offset.checkpoint.interval.ms: 500
  broker.log.initial.task.delay.ms: 500
  broker.log.retention.check.interval.ms: 500
catalog:
  title: Retention deletes flushed messages after a power cut
  mechanism: >
    Kafka writes a segment's last timestamp into its time index as it closes it, and then syncs what lies
    beyond the recovery point. With flush.messages=1 nothing does, so the index is not synced. On a quiet
    topic that is its only entry, and after a power cut it reads as zeros. The segment lies before the
    recovery point, so it is not recovered. Retention finds it dated 1970, and deletes it. No release
    mends this, so the fix is to keep messages by size.
  report: None is known upstream
  affected: 4.4
  fixed: none that is known
  expect: lost-messages, truncated-messages
  fix:
    set:
      topic.retention.ms: -1
