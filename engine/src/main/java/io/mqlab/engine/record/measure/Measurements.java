package io.mqlab.engine.record.measure;

import java.util.List;
import java.util.Map;

/**
 * What a run's meters saw, over all its shards. A message belongs to the interval in which it
 * ended.
 *
 * @param readings the gauges' means from the end of the warm-up on
 * @param errors commonest first
 */
public record Measurements(
    MeasuredInterval warmup,
    MeasuredInterval measured,
    long warmupEndMs,
    Map<String, Double> readings,
    List<SendMeter.ErrorCount> errors) {

  public long unacknowledged() {
    return warmup.unacknowledged + measured.unacknowledged;
  }

  /** When the last send was acknowledged; 0 if none was. */
  public long lastAcknowledgedMs() {
    return Math.max(warmup.sent.lastNanos(), measured.sent.lastNanos()) / 1_000_000;
  }

  /** A sentence with a space before it, or nothing if there was no error. */
  public String commonestError() {
    return errors.isEmpty() ? "" : " The commonest error was " + errors.get(0).example() + ".";
  }
}
