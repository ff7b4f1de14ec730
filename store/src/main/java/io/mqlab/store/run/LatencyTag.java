package io.mqlab.store.run;

import io.mqlab.api.Names;

/** The histograms of the interval log. Values are microseconds. */
public enum LatencyTag {
  PUBLISH,
  END_TO_END,
  WARMUP_PUBLISH,
  WARMUP_END_TO_END;

  boolean isEndToEnd() {
    return this == END_TO_END || this == WARMUP_END_TO_END;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
