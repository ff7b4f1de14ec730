package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/** From a message's scheduled send time to its acknowledgement, and to its first delivery. */
public record Latencies(@Nullable Percentiles publish, @Nullable Percentiles endToEnd) {
  /** End to end or, where nothing was read, to the acknowledgement. */
  public @Nullable Percentiles furthest() {
    return endToEnd != null ? endToEnd : publish;
  }
}
