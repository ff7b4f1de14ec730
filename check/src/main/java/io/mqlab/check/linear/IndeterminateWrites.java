package io.mqlab.check.linear;

import static io.mqlab.check.linear.RegisterCalls.NO_VALUE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A register's indeterminate writes and cas. At a completion only those matter that lead, perhaps
 * through others, to a value that a running call needs.
 */
final class IndeterminateWrites {
  private final RegisterCalls register;
  private final IndeterminateCalls indeterminateCalls;

  /** For each value, the kinds that leave it. */
  private final @Nullable IntArrayList[] kindsInto;

  /** For each value, the time after which nothing needs it. */
  private final int[] lastNeed;

  private final long[] wantedAt;
  private final long[] departsAt;
  private final IntArrayList wantedValues = new IntArrayList();
  private final IntArrayList wantedKinds = new IntArrayList();
  private long focusCount;
  private int now;

  IndeterminateWrites(RegisterCalls register) {
    this.register = register;
    ObjectCalls calls = register.calls;
    indeterminateCalls = new IndeterminateCalls(calls);
    kindsInto = new IntArrayList[register.valueCount()];
    lastNeed = new int[kindsInto.length];
    wantedAt = new long[kindsInto.length];
    departsAt = new long[kindsInto.length];
    for (int call = 0; call < calls.size(); call++) {
      int needs = register.needs[call];
      int leaves = register.leaves[call];
      if (needs != NO_VALUE && (calls.completed(call) || leaves != NO_VALUE)) {
        lastNeed[needs] = Math.max(lastNeed[needs], calls.end[call]);
      }
      if (!calls.completed(call) && leaves != NO_VALUE) {
        int kind = indeterminateCalls.add(List.of(needs, leaves), call);
        if (indeterminateCalls.first(kind) == call) {
          IntArrayList kinds = kindsInto[leaves];
          kinds = kinds == null ? new IntArrayList(1) : kinds;
          kinds.add(kind);
          kindsInto[leaves] = kinds;
        }
      }
    }
  }

  void focus(Window window) {
    now = window.now();
    focusCount++;
    wantedValues.clear();
    wantedKinds.clear();
    for (int i = 0; i < window.size(); i++) {
      want(register.needs[window.call(i)]);
    }
    for (int i = 0; i < wantedValues.size(); i++) {
      IntArrayList kinds = kindsInto[wantedValues.getInt(i)];
      for (int k = 0; kinds != null && k < kinds.size() && hasMoreThan(kinds.getInt(k), 0); k++) {
        wantedKinds.add(kinds.getInt(k));
        int needs = register.needs[first(kinds.getInt(k))];
        if (needs != NO_VALUE) {
          departsAt[needs] = focusCount;
          want(needs);
        }
      }
    }
  }

  private void want(int value) {
    if (value != NO_VALUE && wantedAt[value] != focusCount) {
      wantedAt[value] = focusCount;
      wantedValues.add(value);
    }
  }

  IntArrayList wantedValues() {
    return wantedValues;
  }

  IntArrayList wantedKinds() {
    return wantedKinds;
  }

  /** Whether a wanted cas needs the value. */
  boolean departsFrom(int value) {
    return departsAt[value] == focusCount;
  }

  int first(int kind) {
    return indeterminateCalls.first(kind);
  }

  boolean hasMoreThan(int kind, int used) {
    return indeterminateCalls.hasMoreThan(kind, used, now);
  }

  /** A write costs more than a cas, since it could stand in for any cas to its value. */
  int price(int kind, int used) {
    boolean write = register.needs[first(kind)] == NO_VALUE;
    return indeterminateCalls.price(kind, used, now) + (write ? IndeterminateCalls.PRICE : 0);
  }

  boolean isObsolete(int kind, int time) {
    return lastNeed[register.leaves[first(kind)]] < time;
  }
}
