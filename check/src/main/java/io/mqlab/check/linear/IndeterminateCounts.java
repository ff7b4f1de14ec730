package io.mqlab.check.linear;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** How many {@link IndeterminateCalls} of each kind have been used. Immutable, and sparse. */
final class IndeterminateCounts {
  static final IndeterminateCounts NONE = new IndeterminateCounts(new long[0], true);

  /**
   * For a config whose past is unknown. Its indeterminate calls never run out, which can only help
   * it.
   */
  static final IndeterminateCounts UNCOUNTED = new IndeterminateCounts(new long[0], false);

  /** Sorted, each with a kind in its upper half and a count in its lower. */
  private final long[] entries;

  private final int total;
  private final boolean counted;

  private IndeterminateCounts(long[] entries, boolean counted) {
    this.counted = counted;
    this.entries = entries;
    int sum = 0;
    for (long entry : entries) {
      sum += (int) entry;
    }
    total = sum;
  }

  int of(int kind) {
    int at = indexOf(kind);
    return has(at, kind) ? (int) entries[at] : 0;
  }

  IndeterminateCounts plusOne(int kind) {
    if (!counted) {
      return this;
    }
    int at = indexOf(kind);
    boolean known = has(at, kind);
    long[] next = Arrays.copyOf(entries, entries.length + (known ? 0 : 1));
    if (!known) {
      System.arraycopy(entries, at, next, at + 1, entries.length - at);
      next[at] = (long) kind << Integer.SIZE;
    }
    next[at]++;
    return new IndeterminateCounts(next, true);
  }

  /** Whether no kind is used more here than in the other. */
  boolean isWithin(IndeterminateCounts other) {
    if (entries == other.entries) {
      return true;
    } else if (total > other.total) {
      return false;
    }
    int at = 0;
    for (long entry : entries) {
      while (at < other.entries.length && other.entries[at] < entry) {
        at++;
      }
      if (!other.has(at, kind(entry))) {
        return false;
      }
    }
    return true;
  }

  IndeterminateCounts without(IntPredicate forgotten) {
    for (long entry : entries) {
      if (forgotten.test(kind(entry))) {
        return new IndeterminateCounts(
            Arrays.stream(entries).filter(e -> !forgotten.test(kind(e))).toArray(), counted);
      }
    }
    return this;
  }

  private int indexOf(int kind) {
    return -1 - Arrays.binarySearch(entries, (long) kind << Integer.SIZE);
  }

  private boolean has(int at, int kind) {
    return at < entries.length && kind(entries[at]) == kind;
  }

  private static int kind(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IndeterminateCounts counts && Arrays.equals(entries, counts.entries);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(entries);
  }
}
