mode: verify
target: rocketmq
name: rocketmq-async-flush
nodes: 1
duration: 1s
# Two cuts, since one that comes just after a flush loses nothing.
fault: [crash-all-nodes, crash-random-nodes]
fault-duration: 1s
set:
  broker.flushDiskType: ASYNC_FLUSH
catalog:
  title: Asynchronous flush and a power cut
  mechanism: >
    As RocketMQ ships, a broker acknowledges a message once it is in the page cache, and flushes about
    twice a second. A power cut erases what came since the last flush, whether or not a consumer has had
    it. With SYNC_FLUSH the acknowledgement waits for the disk.
  expect: lost-messages, truncated-messages
  fix:
    set:
      broker.flushDiskType: SYNC_FLUSH
