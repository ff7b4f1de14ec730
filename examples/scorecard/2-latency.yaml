# Latency at a rate that all three hold.
mode: bench
vary: target=kafka,rabbitmq,rocketmq
repeat: 1
durability: flushed
size: 1KiB
rate: 200
warmup: 10s
duration: 15s
