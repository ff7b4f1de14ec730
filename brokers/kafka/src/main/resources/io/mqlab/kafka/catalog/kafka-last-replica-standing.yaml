mode: verify
target: kafka
name: kafka-last-replica-standing
broker-version: 4.0.0
controllers: 1
rate: 20
duration: 1s
timeline:
  - at 5s pause the followers
  - after 5s wipe the others for 3s
  - after 12s heal
catalog:
  title: The last replica in sync loses its data, and leads again
  mechanism: >
    With its followers away, the leader is the whole in-sync set, and so the only one that may be elected.
    If it then loses its disk, or to a power cut the end of its log, it leads again all the same. The
    followers return with every acknowledged message, and cut their logs to match. Eligible leader
    replicas keep such followers as candidates, and pass over a node that did not stop cleanly.
  report: https://cwiki.apache.org/confluence/display/KAFKA/KIP-966%3A+Eligible+Leader+Replicas
  affected: 0.8 to 4.0
  fixed: 4.1.0 and later, with the feature eligible.leader.replicas.version, which new clusters have
  expect: lost-messages, truncated-messages
  fix:
    broker-version: 4.4.0
