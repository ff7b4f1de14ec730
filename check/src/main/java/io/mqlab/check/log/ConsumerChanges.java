package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Keyword;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When each consumer's partitions changed, or it was replaced. */
final class ConsumerChanges {
  private final Map<@Nullable Object, IntArrayList> positions = new HashMap<>();

  ConsumerChanges(History history) {
    for (int at = 0; at < history.size(); at++) {
      if (!history.isClient(at) && history.f(at).equals(LogOps.REASSIGN)) {
        // A process that is written as a keyword is read as its name.
        Object process =
            history.value(at) instanceof Keyword named ? named.name() : history.value(at);
        positions.computeIfAbsent(process, unused -> new IntArrayList()).add(at);
      }
    }
  }

  /** A group has to be assigned once, so a history with none does not record them. */
  boolean recorded() {
    return !positions.isEmpty();
  }

  /** The process's last reassignment between two positions, or {@link History#NONE}. */
  int between(Object process, int after, int before) {
    IntArrayList own = positions.get(process);
    if (own == null) {
      return History.NONE;
    }
    int earlier = -Arrays.binarySearch(own.elements(), 0, own.size(), before) - 1;
    return earlier > 0 && own.getInt(earlier - 1) > after ? own.getInt(earlier - 1) : History.NONE;
  }
}
