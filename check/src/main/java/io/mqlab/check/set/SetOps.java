package io.mqlab.check.set;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** The adds and reads of a set's history. Elements that were added have the lowest ids. */
final class SetOps {
  private final History history;
  private final ValueIds elements;

  /**
   * For each added element, the invocation of its first add that did not fail, or else of the
   * first.
   */
  final IntArrayList firstAdd = new IntArrayList();

  /** For each added element, its first acknowledgement, or {@link History#NONE}. */
  final IntArrayList acknowledgement = new IntArrayList();

  /** The elements with an add that did not certainly fail. */
  final BitSet possible = new BitSet();

  /** The completions of the successful reads, in order of invocation. */
  final IntArrayList reads = new IntArrayList();

  SetOps(History history, String checker, ValueIds elements) {
    this.history = history;
    this.elements = elements;
    List<String> found = history.clientFunctions();
    // Other operations are ignored, as in Jepsen, unless that would plainly change the verdict.
    boolean beyondGrowOnly = found.stream().anyMatch(f -> f.matches(".*(remove|delete).*|.+read"));
    if (beyondGrowOnly || (!found.contains("add") && !List.of("read").containsAll(found))) {
      throw Wording.wrongKind(history, checker, "add and read");
    }
    Wording.refuseKeyed(history, checker, "read");
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at) && history.f(at).equals("add")) {
        add(at);
      } else if (history.isInvocation(at)
          && history.f(at).equals("read")
          && history.outcome(at) == Op.Type.OK) {
        reads.add(history.partner(at));
      }
    }
  }

  private void add(int invocation) {
    int element = elements.of(history.value(invocation));
    if (element == firstAdd.size()) {
      firstAdd.add(invocation);
      acknowledgement.add(History.NONE);
    }
    Op.Type outcome = history.outcome(invocation);
    if (outcome != Op.Type.FAIL && !possible.get(element)) {
      firstAdd.set(element, invocation);
      possible.set(element);
    }
    int known = acknowledgement.getInt(element);
    if (outcome == Op.Type.OK && (known == History.NONE || history.partner(invocation) < known)) {
      acknowledgement.set(element, history.partner(invocation));
    }
  }

  int addedCount() {
    return firstAdd.size();
  }

  Collection<?> contents(int read) {
    Object value = history.value(read);
    if (value == null) {
      return List.of();
    } else if (value instanceof Collection<?> contents) {
      return contents;
    }
    throw new WrongCheckerException(
        "the read of a set must return a collection, but line %s has %s"
            .formatted(history.line(read), Values.brief(value)));
  }
}
