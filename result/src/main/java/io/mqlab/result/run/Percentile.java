package io.mqlab.result.run;

import io.mqlab.api.Words;
import java.util.function.ToDoubleFunction;

/** The points of a latency distribution that are quoted. */
public enum Percentile {
  P50("p50", 2, Percentiles::p50Ms),
  P90("p90", 10, Percentiles::p90Ms),
  P99("p99", 100, Percentiles::p99Ms),
  P999("p99.9", 1_000, Percentiles::p999Ms),
  P9999("p99.99", 10_000, Percentiles::p9999Ms),
  MAX("max", 1, Percentiles::maxMs);

  private final String label;
  private final long fewestLatencies;

  @SuppressWarnings("ImmutableEnumChecker") // An accessor holds no state.
  private final ToDoubleFunction<Percentiles> accessor;

  Percentile(String label, long fewestLatencies, ToDoubleFunction<Percentiles> accessor) {
    this.label = label;
    this.fewestLatencies = fewestLatencies;
    this.accessor = accessor;
  }

  public String label() {
    return label;
  }

  /** The slowest of 500 messages says nothing about the slowest one in 10,000. */
  public boolean isSupportedBy(Percentiles latencies) {
    return latencies.count() >= fewestLatencies;
  }

  public double millis(Percentiles latencies) {
    return accessor.applyAsDouble(latencies);
  }

  public String format(Percentiles latencies) {
    return isSupportedBy(latencies) ? Words.latency(millis(latencies)) : "too few";
  }
}
