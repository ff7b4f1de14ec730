package io.mqlab.check.linear;

import java.util.Arrays;

/**
 * One way in which the history so far can have happened: the state that it leaves, and what has
 * become of each running call. A call is <em>done</em> when it need not take effect any more, and
 * <em>spent</em> when it cannot. More done and less spent is never worse.
 *
 * <p>A config may be changed only until it is handed to a {@link ConfigSet}.
 */
final class Config {
  final Object state;
  final IndeterminateCounts usage;

  /**
   * What the indeterminate calls that it used were worth. It steers a narrow search, and decides
   * nothing.
   */
  final long cost;

  /** Whether the last move served no call but itself, so far. Copies start without it. */
  boolean idle;

  /** The words of done bits, and then those of spent bits. */
  private final long[] bits;

  Config(Object state, int words) {
    this(state, IndeterminateCounts.NONE, 0, new long[2 * words]);
  }

  private Config(Object state, IndeterminateCounts counts, long cost, long[] bits) {
    this.state = state;
    this.usage = counts;
    this.cost = cost;
    this.bits = bits;
  }

  Config with(Object nextState) {
    return new Config(nextState, usage, cost, bits.clone());
  }

  Config with(Object nextState, IndeterminateCounts nextUsage, int price) {
    return new Config(nextState, nextUsage, cost + price, bits.clone());
  }

  boolean isDone(int slot) {
    return (bits[slot >> 6] & 1L << slot) != 0;
  }

  boolean isSpent(int slot) {
    return (bits[words() + (slot >> 6)] & 1L << slot) != 0;
  }

  void markDone(int slot) {
    bits[slot >> 6] |= 1L << slot;
  }

  /** Marks all the slots as done, and tells whether any was not. */
  boolean markDone(long[] slots) {
    boolean changed = false;
    for (int i = 0; i < slots.length; i++) {
      changed |= (slots[i] & ~bits[i]) != 0;
      bits[i] |= slots[i];
    }
    return changed;
  }

  boolean hasDone(long[] slots) {
    for (int i = 0; i < slots.length; i++) {
      if ((slots[i] & ~bits[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  void spend(int slot) {
    markDone(slot);
    bits[words() + (slot >> 6)] |= 1L << slot;
  }

  /** A copy in which the slot is free for a new call. */
  Config released(int slot) {
    Config copy = with(state);
    copy.bits[slot >> 6] &= ~(1L << slot);
    copy.bits[words() + (slot >> 6)] &= ~(1L << slot);
    return copy;
  }

  /** Whether this config can do all that the other can. */
  boolean dominates(Config other) {
    int words = words();
    for (int i = 0; i < words; i++) {
      if ((other.bits[i] & ~bits[i]) != 0 || (bits[words + i] & ~other.bits[words + i]) != 0) {
        return false;
      }
    }
    return usage.isWithin(other.usage) && state.equals(other.state);
  }

  /** A hash of the state and of which calls outside {@code loose} are spent. */
  int groupHash(long[] loose) {
    long hash = state.hashCode();
    for (int i = 0; i < loose.length; i++) {
      hash = (hash * 0x9E3779B97F4A7C15L + (bits[words() + i] & ~loose[i])) * 0xBF58476D1CE4E5B9L;
    }
    return (int) (hash >>> Integer.SIZE);
  }

  /** A hash of all but the usage. */
  int shapeHash() {
    return 31 * Arrays.hashCode(bits) + state.hashCode() * 0x9E3779B9;
  }

  int doneCount() {
    return count(0);
  }

  int spentCount() {
    return count(words());
  }

  int spentCountAmong(long[] slots) {
    int count = 0;
    for (int i = 0; i < slots.length; i++) {
      count += Long.bitCount(bits[words() + i] & slots[i]);
    }
    return count;
  }

  private int count(int from) {
    int count = 0;
    for (int i = 0; i < words(); i++) {
      count += Long.bitCount(bits[from + i]);
    }
    return count;
  }

  private int words() {
    return bits.length >> 1;
  }
}
