package io.mqlab.ability.doctor;

import io.mqlab.api.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Spaces a few costly listings of a cluster evenly over a watch. */
public final class Polling<T> {
  private static final int INTERVALS = 3;

  private final Clock clock;
  private final Duration spacing;
  private final Supplier<T> listing;
  private final List<T> taken = new ArrayList<>();
  private long firstMillis;
  private long lastMillis;

  public Polling(Clock clock, Duration watch, Supplier<T> listing) {
    this.clock = clock;
    this.spacing = watch.dividedBy(INTERVALS);
    this.listing = listing;
  }

  /** Call it at every poll. The last listing is left to {@link #finish}. */
  public void takeIfDue() {
    if (taken.isEmpty()
        || (taken.size() < INTERVALS
            && clock.millis() - firstMillis >= taken.size() * spacing.toMillis())) {
      take();
    }
  }

  /** Takes the last listing, and returns all, oldest first. */
  public List<T> finish() {
    take();
    return List.copyOf(taken);
  }

  /** From the middle of the first listing to the middle of the latest. */
  public double seconds() {
    return (double) Math.max(1, lastMillis - firstMillis) / 1000;
  }

  private void take() {
    long began = clock.millis();
    taken.add(listing.get());
    lastMillis = (began + clock.millis()) / 2;
    if (taken.size() == 1) {
      firstMillis = lastMillis;
    }
  }
}
