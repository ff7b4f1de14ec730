package io.mqlab.result.run;

/** The warm-up runs from 0, then the measured load, then the heal and drain. */
public record Phases(long warmupEndMs, long loadEndMs, long endMs) {}
