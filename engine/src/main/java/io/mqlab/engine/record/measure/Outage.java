package io.mqlab.engine.record.measure;

/** A time in which sends to one partition waited, and none was acknowledged. */
public record Outage(long startMs, long endMs) {
  static final Outage NONE = new Outage(0, 0);

  public long millis() {
    return endMs - startMs;
  }

  Outage longer(Outage other) {
    return other.millis() > millis() ? other : this;
  }
}
