package io.mqlab.engine.record.measure;

/**
 * Counts since the run began.
 *
 * @param received first deliveries, over all groups
 */
public record Totals(
    long acknowledged, long acknowledgedBytes, long unacknowledged, long received) {}
