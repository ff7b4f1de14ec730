package io.mqlab.check.linear;

import io.mqlab.check.Wording;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Proof that a history is not linearizable.
 *
 * @param calls the calls that show it, the most telling first
 */
record Violation(String clause, List<Integer> calls) {
  private static final int NAMED = 4;

  static Violation of(String clause, int... calls) {
    return new Violation(clause, Arrays.stream(calls).filter(c -> c >= 0).boxed().toList());
  }

  /** For a search that found no way past the completion of {@code stuck}. */
  static Violation stuckAt(ObjectCalls calls, int stuck, List<String> states) {
    IntArrayList witness = IntArrayList.of(stuck);
    List<String> concurrent = new ArrayList<>();
    int indeterminate = 0;
    int previous = -1;
    for (int call = 0; call < calls.size() && calls.start[call] < calls.end[stuck]; call++) {
      if (!calls.completed(call)) {
        indeterminate++;
      } else if (calls.end[call] < calls.start[stuck]) {
        previous = previous < 0 || calls.end[call] > calls.end[previous] ? call : previous;
      } else if (call != stuck) {
        concurrent.add(calls.describe(call));
        witness.add(call);
      }
    }
    StringBuilder text = new StringBuilder("no order of the operations explains ");
    text.append(calls.describe(stuck)).append(", which completed ").append(calls.ended(stuck));
    if (!states.isEmpty()) {
      text.append(". What came before can leave ").append(list(states, "or"));
    }
    text.append(
        concurrent.isEmpty()
            ? ". No operation that succeeded overlaps it"
            : ". It overlaps " + list(concurrent, "and"));
    if (previous >= 0) {
      text.append(". The last to complete before it began was ").append(calls.describe(previous));
      text.append(", ").append(calls.ended(previous));
      witness.add(1, previous);
    }
    if (indeterminate > 0) {
      text.append(". This allows for ").append(Wording.count(indeterminate, "operation"));
      text.append(" with an unknown outcome");
    }
    return new Violation(text.toString(), witness.subList(0, Math.min(witness.size(), 12)));
  }

  private static String list(List<String> items, String conjunction) {
    int last = Math.min(items.size() - 1, NAMED);
    String tail = items.size() - last == 1 ? items.get(last) : items.size() - last + " more";
    return last == 0
        ? tail
        : String.join(", ", items.subList(0, last)) + " " + conjunction + " " + tail;
  }
}
