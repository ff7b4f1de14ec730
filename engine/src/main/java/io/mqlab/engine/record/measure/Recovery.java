package io.mqlab.engine.record.measure;

import io.mqlab.result.run.Sample;

/** Follows a run's samples, to tell when its producers work again after a fault. */
public final class Recovery {
  /** The share of sends that may go unacknowledged on a system that works. */
  public static final double TOLERATED = 0.01;

  private static final long LONG_ENOUGH_MS = 1000;

  // The samples that have acknowledgements, since the last that had too many errors.
  private long firstStartMs = -1;
  private long lastStartMs;
  private long lastEndMs;

  public void add(Sample sample) {
    long ended = sample.acknowledged() + sample.unacknowledged();
    if ((double) sample.unacknowledged() > TOLERATED * (double) ended) {
      firstStartMs = -1;
    } else if (sample.acknowledged() > 0) {
      firstStartMs = firstStartMs < 0 ? sample.startMs() : firstStartMs;
      lastStartMs = sample.startMs();
      lastEndMs = sample.endMs();
    }
  }

  /** Whether the latest sends that ended were acknowledged, some of them after this time. */
  public boolean begunSince(long millis) {
    return firstStartMs >= 0 && lastStartMs >= millis;
  }

  /** Whether that has also lasted. */
  public boolean holdsSince(long millis) {
    return begunSince(millis) && lastEndMs - Math.max(firstStartMs, millis) >= LONG_ENOUGH_MS;
  }
}
