package io.mqlab.engine.run.shard;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The times from one process's sending of a status to another's hearing of it, each by its own
 * clock. No status arrives before it is sent, so each such lag is at least the offset between the
 * clocks.
 */
final class MessageDelays {
  /** With this many, the least is near the true time of travel. */
  static final int ENOUGH = 20;

  // Statuses that have waited arrive in a bunch, which says no more than the last of them.
  private static final long BUNCH_NANOS = Duration.ofMillis(10).toNanos();

  // Clocks drift during a long wait for the start, so old lags are forgotten.
  private static final int REMEMBERED = 100;

  private final Deque<Long> before = new ArrayDeque<>();
  private final Deque<Long> after = new ArrayDeque<>();
  private long lastHeardNanos;

  /** The least lag before the load and after the drain, with the number of each. */
  record Least(long beforeNanos, int before, long afterNanos, int after) {
    static final Least NONE = new Least(0, 0, 0, 0);
  }

  void add(ShardStatus status, long heardNanos) {
    if (!status.reached(ShardStatus.Step.LOADING) || status.reached(ShardStatus.Step.CLOSING)) {
      Deque<Long> lags = status.reached(ShardStatus.Step.CLOSING) ? after : before;
      long lag = heardNanos - status.sentNanos();
      boolean bunched = !lags.isEmpty() && heardNanos - lastHeardNanos < BUNCH_NANOS;
      lags.add(bunched ? Math.min(lag, lags.removeLast()) : lag);
      lastHeardNanos = bunched ? lastHeardNanos : heardNanos;
      if (lags.size() > REMEMBERED) {
        lags.remove();
      }
    }
  }

  Least least() {
    return new Least(least(before), before.size(), least(after), after.size());
  }

  private static long least(Deque<Long> lags) {
    return lags.stream().mapToLong(it -> it).min().orElse(0);
  }
}
