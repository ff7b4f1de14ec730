package io.mqlab.rabbitmq.client;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The times in which a memory or disk alarm blocked any of the run's connections. */
public final class Alarms {
  // A connection that was given up is soon replaced, and the new one blocked by the same alarm.
  private static final Duration SAME_PERIOD = Duration.ofMillis(500);
  private static final int MOST_LISTED = 5;

  private record Period(Instant start, Instant end) {}

  private final List<Period> periods = new ArrayList<>();
  private final Set<String> reasons = new TreeSet<>();
  private int blocked;
  private Instant since = Instant.now();
  private Instant lastAsked = Instant.now();

  synchronized void blocked(String reason) {
    reasons.add(reason);
    if (blocked++ == 0) {
      since = Instant.now();
      int last = periods.size() - 1;
      if (last >= 0 && periods.get(last).end().plus(SAME_PERIOD).isAfter(since)) {
        since = periods.remove(last).start();
      }
    }
  }

  synchronized void unblocked() {
    if (--blocked == 0) {
      periods.add(new Period(since, Instant.now()));
    }
  }

  /** The blocked share of the time since the last call; empty until there has been an alarm. */
  public synchronized OptionalDouble recentShare() {
    Instant from = lastAsked;
    lastAsked = Instant.now();
    long span = Duration.between(from, lastAsked).toMillis();
    return reasons.isEmpty() || span <= 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(1, (double) blockedMillisSince(from) / (double) span));
  }

  public synchronized Optional<Finding> finding(Instant start) {
    if (reasons.isEmpty()) {
      return Optional.empty();
    }
    List<String> spans =
        soFar()
            .limit(MOST_LISTED)
            .map(it -> "from " + clock(start, it.start()) + " to " + clock(start, it.end()))
            .toList();
    long count = soFar().count();
    return Optional.of(
        new Finding(
            "producers-blocked",
            Finding.Severity.WARNING,
            Words.count(count, "period"),
            "An alarm (%s) blocked the producers for %s in all: %s. The wait counts as latency."
                .formatted(
                    String.join("; ", reasons),
                    Words.seconds(blockedMillisSince(Instant.EPOCH)),
                    (count > MOST_LISTED ? "first " : "") + Words.list(spans)),
            "Keep the queues shorter, or give the nodes more memory (vm_memory_high_watermark) or"
                + " disk (disk_free_limit)."));
  }

  private long blockedMillisSince(Instant from) {
    return soFar()
        .filter(it -> it.end().isAfter(from))
        .mapToLong(
            it ->
                Duration.between(it.start().isAfter(from) ? it.start() : from, it.end()).toMillis())
        .sum();
  }

  private Stream<Period> soFar() {
    return Stream.concat(
        periods.stream(),
        blocked > 0 ? Stream.of(new Period(since, Instant.now())) : Stream.empty());
  }

  private static String clock(Instant start, Instant moment) {
    return Words.seconds(Math.max(0, Duration.between(start, moment).toMillis()));
  }
}
