package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/**
 * CPU seconds for each million messages, after the warm-up.
 *
 * @param brokerSecondsPerMillion of all nodes together; null unless every one could be seen
 */
public record CpuCost(
    @Nullable Double brokerSecondsPerMillion, @Nullable Double clientSecondsPerMillion) {}
