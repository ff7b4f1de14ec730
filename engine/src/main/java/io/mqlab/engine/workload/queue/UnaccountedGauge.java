package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.engine.record.Recorder;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;

/** The messages that are overdue, which are late or lost: only the drain can tell which. */
final class UnaccountedGauge implements Gauges {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(900);

  /** With many producers the count is dear, so it may take only this part of the time. */
  private static final int PAUSE_FACTOR = 100;

  private final Recorder recorder;
  private final Clock clock;
  private Deadline next;
  private Map<String, Double> latest = Map.of();

  UnaccountedGauge(Recorder recorder, Clock clock) {
    this.recorder = recorder;
    this.clock = clock;
    this.next = clock.after(Duration.ZERO);
  }

  @Override
  public synchronized Map<String, Double> read() {
    if (next.passed()) {
      long began = clock.nanos();
      OptionalLong overdue = recorder.overdue();
      // The first count also loads classes.
      long cost = latest.isEmpty() ? 0 : clock.nanos() - began;
      if (overdue.isPresent()) {
        latest = Map.of(Gauge.UNACCOUNTED.of(Gauge.MQLAB), (double) overdue.getAsLong());
      }
      next = clock.after(SHORTEST_PAUSE.plusNanos(PAUSE_FACTOR * cost));
    }
    return latest;
  }
}
