package io.mqlab.result.run;

import io.mqlab.api.Names;

/** What held a rate down, as far as the readings show. */
public record Bottleneck(Resource resource, String evidence) {
  /** {@link #UNKNOWN} when nothing that mqlab could see was at its limit. */
  public enum Resource {
    QUOTA,
    CONSUMERS,
    DISK,
    BROKER_CPU,
    MQLAB,
    UNKNOWN;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
