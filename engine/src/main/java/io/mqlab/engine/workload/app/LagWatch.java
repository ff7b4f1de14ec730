package io.mqlab.engine.workload.app;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.engine.record.measure.Totals;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How far the application is behind: by its results, and by the broker's word. */
final class LagWatch implements Gauges, AutoCloseable {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final AppContext context;
  private volatile Optional<AppSession.Position> position = Optional.empty();
  private volatile boolean closed;

  LagWatch(AppContext context) {
    this.context = context;
    // It may be waiting on a node that is down, and nothing needs its last answer.
    context.threads().start("lag", this::watch);
  }

  @Override
  public Map<String, Double> read() {
    Totals totals = context.workload().meter().totals();
    Map<String, Double> readings = new HashMap<>();
    readings.put(
        Gauge.LAG.of("with no result"),
        (double) Math.max(0, totals.acknowledged() - totals.received()));
    boolean log = context.session().keepsLog();
    position
        .filter(it -> !log || !it.groups().isEmpty())
        .ifPresent(
            it ->
                readings.put(
                    Gauge.LAG.of(log ? "not committed" : "in the queue"), (double) it.waiting()));
    return readings;
  }

  @Override
  public void close() {
    closed = true;
  }

  private void watch() {
    while (!closed) {
      position = context.position();
      context.steadyClock().after(BETWEEN_LOOKS).sleep();
    }
  }
}
