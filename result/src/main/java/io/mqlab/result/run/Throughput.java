package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/**
 * Rates after the warm-up. Only acknowledged sends and first deliveries count.
 *
 * @param targetPerSecond the rate asked for; null at {@code --rate max}
 * @param compressionRatio bytes before compression for each byte after it
 * @param wireBytesPerMessage all that the producers sent, for each acknowledged message
 * @param diskBytesPerMessage in one replica
 */
public record Throughput(
    @Nullable Double sentPerSecond,
    @Nullable Double receivedPerSecond,
    @Nullable Double sentBytesPerSecond,
    @Nullable Double receivedBytesPerSecond,
    @Nullable Double targetPerSecond,
    @Nullable Double compressionRatio,
    @Nullable Double wireBytesPerMessage,
    @Nullable Double diskBytesPerMessage) {}
