# "mqlab run examples/scorecard" puts three brokers side by side, each on three nodes that flush.
# Add --repeat 5 to learn the noise, and --durability replicated for the weaker promise.
mode: stress
vary: target=kafka,rabbitmq,rocketmq
repeat: 1
durability: flushed
size: 1KiB
duration: 2s
