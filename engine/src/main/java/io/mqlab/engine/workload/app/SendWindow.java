package io.mqlab.engine.workload.app;

import io.mqlab.api.Words;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * At the highest rate, keeps the load a few seconds of work ahead of the application. A broker
 * would take far more than it could ever finish.
 */
final class SendWindow {
  private static final int FEWEST = 100;
  private static final Duration AHEAD = Duration.ofSeconds(2);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);

  private record Reading(long atNanos, int reached) {}

  private final AppContext context;
  private final int fewest;
  private final long spanNanos;
  private final Deque<Reading> readings = new ArrayDeque<>();
  private long limit;

  /** An application that works in batches needs more under way, as its start has shown. */
  SendWindow(AppContext context, FirstMessage.Through start) {
    this.context = context;
    this.fewest = Math.max(FEWEST, 2 * start.probes());
    this.spanNanos = AHEAD.plus(start.latency().multipliedBy(2)).toNanos();
  }

  /** Waits until another message may go, and returns false if the load is over first. */
  boolean await(LoadSchedule schedule) {
    Duration patience = context.workload().scenario().drainTimeout();
    BooleanSupplier open =
        () -> context.ledger().size() < limit || context.ledger().size() < look();
    if (!context
        .clock()
        .after(patience)
        .await(BETWEEN_LOOKS, () -> open.getAsBoolean() || schedule.over())) {
      context
          .supervisor()
          .cutShort("the application got no further for " + Words.seconds(patience.toMillis()));
      return false;
    }
    return !schedule.over();
  }

  /** It goes by the lane that is furthest behind. */
  private long look() {
    Map<Integer, Integer> sent = context.ledger().newestAcknowledged();
    Map<Integer, Integer> seen = context.ledger().newestSeen();
    int reached =
        seen.entrySet().stream()
            .filter(lane -> sent.getOrDefault(lane.getKey(), 0) > lane.getValue())
            .mapToInt(Map.Entry::getValue)
            .min()
            .orElse(context.ledger().size());
    long now = context.clock().nanos();
    readings.add(new Reading(now, reached));
    while (now - readings.element().atNanos() > spanNanos) {
      readings.remove();
    }
    limit = (long) reached + Math.max(fewest, reached - readings.element().reached());
    return limit;
  }
}
