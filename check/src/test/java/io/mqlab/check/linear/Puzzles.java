package io.mqlab.check.linear;

import io.mqlab.check.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Histories of a cas-register in shapes that simulated clients seldom produce. */
final class Puzzles {
  private Puzzles() {}

  static List<Op> any(SplittableRandom random) {
    return switch (random.nextInt(3)) {
      case 0 -> indeterminates(random, false);
      case 1 -> indeterminates(random, true);
      default -> twins(random);
    };
  }

  /**
   * Calls that never complete, and then one client, for whom they must be spent in the right way.
   */
  private static List<Op> indeterminates(SplittableRandom random, boolean unique) {
    List<Op> ops = new ArrayList<>();
    int indeterminates = 2 + random.nextInt(5);
    long values = unique ? indeterminates : 3;
    for (long process = 0; process < indeterminates; process++) {
      long value = unique ? process : random.nextLong(values);
      ops.add(
          random.nextInt(3) == 0
              ? Op.invoke(process, "write", value)
              : Op.invoke(process, "cas", List.of(random.nextLong(values), value)));
    }
    for (int i = unique ? random.nextInt(3) : random.nextInt(20); i >= 0; i--) {
      long value = random.nextLong(values);
      boolean writes = !unique && random.nextInt(4) > 0;
      ops.add(Op.invoke(99, writes ? "write" : "read", writes ? (Object) value : null));
      ops.add(Op.ok(99, writes ? "write" : "read", value));
    }
    return ops;
  }

  /** Many overlapping calls that are alike, and that all succeed. */
  private static List<Op> twins(SplittableRandom random) {
    List<Op> ops = new ArrayList<>(List.of(Op.invoke(99, "write", 0L), Op.ok(99, "write", 0L)));
    List<Op> open = new ArrayList<>();
    int calls = 4 + random.nextInt(6);
    for (long process = 0; process < calls || !open.isEmpty(); ) {
      if (process < calls && (open.isEmpty() || random.nextInt(5) > 1)) {
        long from = random.nextInt(4) == 0 ? random.nextLong(2) : process % 2;
        open.add(Op.invoke(process++, "cas", List.of(from, 1 - from)));
        ops.add(open.get(open.size() - 1));
      } else {
        Op call = open.remove(random.nextInt(open.size()));
        ops.add(Op.ok((Long) call.process(), "cas", call.value()));
      }
    }
    return ops;
  }
}
