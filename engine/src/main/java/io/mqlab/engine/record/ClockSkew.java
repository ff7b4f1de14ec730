package io.mqlab.engine.record;

import java.util.List;

/** The least and the most by which one clock can be ahead of the leader's. */
public record ClockSkew(long leastNanos, long mostNanos) {
  public static final ClockSkew NONE = new ClockSkew(0, 0);

  /** From the least lag of the leader's statuses to a shard, and of that shard's to the leader. */
  public static ClockSkew between(long fromLeaderNanos, long toLeaderNanos) {
    return new ClockSkew(-toLeaderNanos, fromLeaderNanos);
  }

  public long middleNanos() {
    return leastNanos + (mostNanos - leastNanos) / 2;
  }

  public ClockSkew minus(long nanos) {
    return new ClockSkew(leastNanos - nanos, mostNanos - nanos);
  }

  /** What holds at every moment between two measurements, if the clocks drift steadily. */
  public ClockSkew until(ClockSkew later) {
    return new ClockSkew(
        Math.min(leastNanos, later.leastNanos), Math.max(mostNanos, later.mostNanos));
  }

  public long worstNanos() {
    return Math.max(Math.abs(leastNanos), Math.abs(mostNanos));
  }

  /** The most by which any one of these clocks can be ahead of another. */
  public static long widestNanos(List<ClockSkew> clocks) {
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
