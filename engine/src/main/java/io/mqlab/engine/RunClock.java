package io.mqlab.engine;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.time.Instant;

/** The clock of a run, which is set to zero when the load begins. */
public final class RunClock implements Clock {
  private final Clock base;
  private volatile long origin;
  private volatile boolean planned;

  public RunClock(Clock base) {
    this.base = base;
    this.origin = base.nanos();
  }

  /** Sets the clock to read zero when its base reads this. It is negative until then. */
  public void plan(long baseNanos) {
    origin = baseNanos;
    planned = true;
  }

  /**
   * Sets the clock to zero or, if that has been planned, waits for it. Returns the moment by the
   * calendar. Deadlines taken before this mean nothing after it.
   */
  public Instant begin() {
    if (planned) {
      new Deadline(base, origin).sleep();
      return Instant.now().minusNanos(nanos());
    }
    origin = base.nanos();
    return Instant.now();
  }

  @Override
  public long nanos() {
    return base.nanos() - origin;
  }

  @Override
  public void pause(long nanos) {
    base.pause(nanos);
  }
}
