package io.mqlab.engine;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Notices that a count has stopped changing. */
public final class StallDetector {
  private final LongSupplier count;
  private final Duration limit;
  private final Clock clock;
  private long lastCount = -1;
  private Deadline deadline;

  public StallDetector(LongSupplier count, Duration limit, Clock clock) {
    this.count = count;
    this.limit = limit;
    this.clock = clock;
    this.deadline = clock.after(limit);
  }

  public boolean tooLong() {
    long now = count.getAsLong();
    if (now != lastCount) {
      lastCount = now;
      deadline = clock.after(limit);
    }
    return deadline.passed();
  }
}
