package io.mqlab.engine.run;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shortens every remaining wait once the run is being stopped, so that it ends within seconds. */
public final class Cancellation {
  private static final Duration AFTER_STOP = Duration.ofSeconds(15);

  private final BooleanSupplier stopping;
  private final Clock clock;
  private @Nullable Deadline last;

  public Cancellation(BooleanSupplier stopping, Clock clock) {
    this.stopping = stopping;
    this.clock = clock;
  }

  public boolean spent() {
    if (last == null && stopping.getAsBoolean()) {
      last = clock.after(AFTER_STOP);
    }
    return last != null && last.passed();
  }

  public Deadline deadline(Duration wait) {
    if (spent()) {
      return clock.after(Duration.ZERO);
    }
    return last == null ? clock.after(wait) : last.atMost(wait);
  }

  /** Whether the condition came in time. */
  public boolean await(Duration wait, BooleanSupplier condition) {
    clock.after(wait).await(() -> condition.getAsBoolean() || spent());
    return condition.getAsBoolean();
  }
}
