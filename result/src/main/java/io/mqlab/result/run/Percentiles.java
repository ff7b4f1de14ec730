package io.mqlab.result.run;

/** A summary of {@code count} latencies. */
public record Percentiles(
    long count,
    double meanMs,
    double p50Ms,
    double p90Ms,
    double p99Ms,
    double p999Ms,
    double p9999Ms,
    double maxMs) {}
