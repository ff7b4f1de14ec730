package io.mqlab.check.linear;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The indeterminate calls, in kinds. Two that do the same thing are interchangeable once both have
 * begun, since neither has a deadline, so a search only counts how many of a kind it has used.
 */
final class IndeterminateCalls {
  /** In the units of a space's score, where a running call counts for one or two. */
  static final int PRICE = 12;

  private final ObjectCalls calls;
  private final Map<Object, Integer> kinds = new HashMap<>();
  private final List<IntArrayList> members = new ArrayList<>();

  IndeterminateCalls(ObjectCalls calls) {
    this.calls = calls;
  }

  /** Adds a call, in order of invocation, to the kind that the key stands for, and returns it. */
  int add(Object key, int call) {
    int kind = kinds.computeIfAbsent(key, k -> members.size());
    if (kind == members.size()) {
      members.add(new IntArrayList(1));
    }
    members.get(kind).add(call);
    return kind;
  }

  /** Kinds are numbered in order of their first call. */
  int kindCount() {
    return members.size();
  }

  int first(int kind) {
    return members.get(kind).getInt(0);
  }

  /** The config after an indeterminate call of this kind has led to the state. */
  Config use(Config config, Object state, int kind, int now) {
    return config.with(state, config.usage.plusOne(kind), price(kind, config.usage.of(kind), now));
  }

  /** What it should cost a config to use one more: the last few of a kind are more costly. */
  int price(int kind, int used, int now) {
    int scarcity = hasMoreThan(kind, used + 3, now) ? 0 : hasMoreThan(kind, used + 1, now) ? 1 : 2;
    return PRICE * (1 + scarcity);
  }

  /** Whether more than {@code used} calls of the kind began before {@code now}. */
  boolean hasMoreThan(int kind, int used, int now) {
    IntArrayList all = members.get(kind);
    return used < all.size() && calls.start[all.getInt(used)] < now;
  }
}
