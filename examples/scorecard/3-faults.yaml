# The same faults for all three.
mode: verify
vary: target=kafka,rabbitmq,rocketmq
repeat: 1
durability: flushed
size: 1KiB
fault: kill-leader,partition-leader
rate: 100
