package io.mqlab.api;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The moment at which a wait gives up. */
public record Deadline(Clock clock, long atNanos) {
  private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();

  public boolean passed() {
    return clock.nanos() - atNanos >= 0;
  }

  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, atNanos - clock.nanos()));
  }

  /** This deadline, or one that is at most so far away. */
  public Deadline atMost(Duration wait) {
    return remaining().compareTo(wait) <= 0 ? this : clock.after(wait);
  }

  /** Waits for the condition, and says whether it came in time. */
  public boolean await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (passed()) {
        return false;
      }
      clock.pause(Math.min(POLL_NANOS, remaining().toNanos()));
    }
    return true;
  }

  /** The same, for a condition that costs a request: it is asked at this interval. */
  public boolean await(Duration interval, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (passed()) {
        return false;
      }
      atMost(interval).sleep();
    }
    return true;
  }

  /** Waits until the deadline. */
  public void sleep() {
    while (!passed()) {
      clock.pause(remaining().toNanos());
    }
  }
}
