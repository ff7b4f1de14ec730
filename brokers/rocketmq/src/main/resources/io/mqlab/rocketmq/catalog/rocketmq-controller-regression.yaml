mode: verify
target: rocketmq
name: rocketmq-controller-regression
broker-version: 5.5.1
rate: 20
duration: 35s
timeline:
  - at 6s partition-leader until failover
set:
  producer.pollNameServerInterval: 30000
catalog:
  title: A deposed master acknowledges the sends that were waiting
  mechanism: >
    When a slave's connection closes, the master takes it out of the in-sync set without asking the
    controller. Once the set holds only the master, every send that was waiting for a slave is answered
    SEND_OK, even with allAckInSyncStateSet=true. The master then hears that it is deposed, and discards them.
  report: None is known upstream. The cause is in AutoSwitchHAService.removeConnection
  affected: 5.4.0 to 5.5.1
  fixed: 5.3.4 and earlier
  expect: lost-messages
  fix:
    broker-version: 5.3.3
