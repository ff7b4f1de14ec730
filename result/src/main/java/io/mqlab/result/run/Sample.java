package io.mqlab.result.run;

import java.util.Map;

/**
 * One interval of the metric series, from {@code startMs} to {@code endMs}. Counts are of what
 * ended within it.
 *
 * @param unacknowledged sends that ended as failed or indeterminate
 * @param refused those of them that ended in a refusal, and not in silence
 * @param writeGapMs the longest write outage that ended in the interval
 * @param gauges other readings at the interval's end, by name
 */
public record Sample(
    long startMs,
    long endMs,
    long acknowledged,
    long unacknowledged,
    long refused,
    long received,
    Latencies latency,
    long writeGapMs,
    Map<String, Double> gauges) {}
