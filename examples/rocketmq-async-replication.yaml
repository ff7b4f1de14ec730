# As RocketMQ ships, a master acknowledges before its slaves have a copy, and producers look for a
# new master every 30 s. Until then they write to the old one, which discards it all at the heal.
# This fails. With --set broker.allAckInSyncStateSet=true it passes, except on 5.4.0 to 5.5.1,
# which still lose the few sends in flight: see docs/rocketmq.md.
mode: verify
target: rocketmq
name: async-replication
duration: 35s
timeline:
  - at 2s partition-leader until failover
set:
  broker.allAckInSyncStateSet: false
  producer.pollNameServerInterval: 30000
