package io.mqlab.engine.record;

import java.util.List;

/** The least and the most by which one clock can be ahead of the lead's. */
public record Skew(long leastNanos, long mostNanos) {
  public static final Skew NONE = new Skew(0, 0);

  /** From the least lag of the lead's beats to a shard, and of that shard's to the lead. */
  public static Skew between(long fromLeadNanos, long toLeadNanos) {
    return new Skew(-toLeadNanos, fromLeadNanos);
  }

  public long middleNanos() {
    return leastNanos + (mostNanos - leastNanos) / 2;
  }

  public Skew minus(long nanos) {
    return new Skew(leastNanos - nanos, mostNanos - nanos);
  }

  /** What holds at every moment between two measurements, if the clocks drift steadily. */
  public Skew until(Skew later) {
    return new Skew(Math.min(leastNanos, later.leastNanos), Math.max(mostNanos, later.mostNanos));
  }

  public long worstNanos() {
    return Math.max(Math.abs(leastNanos), Math.abs(mostNanos));
  }

  /** The most by which any one of these clocks can be ahead of another. */
  public static long widestNanos(List<Skew> clocks) {
    long widest = 0;
    for (int ahead = 0; ahead < clocks.size(); ahead++) {
      for (int behind = 0; behind < clocks.size(); behind++) {
        if (ahead != behind) {
          widest = Math.max(widest, clocks.get(ahead).mostNanos - clocks.get(behind).leastNanos);
        }
      }
    }
    return widest;
  }
}
