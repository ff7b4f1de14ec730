package io.mqlab.check.linear;

import io.mqlab.check.History;
import io.mqlab.check.Wording;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decides a queue with unique values in O(n log n). Such a history is linearizable unless a value
 * comes from nowhere, overtakes another, or is certainly in the queue throughout a dequeue that
 * found it empty (perhaps in relay with other values).
 *
 * <p>An indeterminate enqueue that nobody dequeued is best left out. An indeterminate dequeue can
 * only help by removing a value that nobody else took, and every rule prefers an earlier removal of
 * an older value. Pairing the two in order is therefore best for all rules at once.
 *
 * <p>Repeated values are left out after being counted. Removing all calls on a value keeps a
 * history linearizable, so a violation among the rest is real, but finding none decides nothing.
 */
final class QueueDecider {
  private static final int NONE = -1;

  private final QueueCalls queue;
  private final ObjectCalls calls;
  private final boolean ordered;
  private final int[] copies;

  /** For each value, the dequeue that took it or that is best assumed to have. */
  private final int[] taker;

  /** The acknowledged enqueues of unique values, in order of completion. */
  private final IntArrayList arrivals = new IntArrayList();

  private final int[] byEnd;

  QueueDecider(QueueCalls queue, boolean ordered) {
    this.queue = queue;
    this.calls = queue.calls;
    this.ordered = ordered;
    copies = new int[queue.values.size()];
    taker = History.none(copies.length);
    queue.enqueues.forEach((int call) -> copies[queue.value[call]]++);
    byEnd = calls.byEnd();
  }

  /** Whether the lack of a violation proves the history linearizable. */
  boolean areComplete() {
    return (!ordered && queue.empties.isEmpty()) || Arrays.stream(copies).allMatch(n -> n <= 1);
  }

  @Nullable Violation find() {
    Violation found = fromNowhere();
    if (found != null) {
      return found;
    }
    int unused = 0;
    for (int call : byEnd) {
      if (queue.isEnqueue(call) && copies[queue.value[call]] == 1) {
        arrivals.add(call);
        if (taker[queue.value[call]] == NONE && unused < queue.indeterminateDequeues.size()) {
          taker[queue.value[call]] = queue.indeterminateDequeues.getInt(unused++);
        }
      }
    }
    found = ordered ? overtaking() : null;
    return found != null ? found : falseEmpty();
  }

  private @Nullable Violation fromNowhere() {
    int[] available = new int[copies.length];
    int begun = 0;
    for (int call : byEnd) {
      int value = queue.value[call];
      if (value == QueueCalls.NO_VALUE || queue.isEnqueue(call)) {
        continue;
      }
      while (begun < queue.enqueues.size()
          && calls.start[queue.enqueues.getInt(begun)] < calls.end[call]) {
        available[queue.value[queue.enqueues.getInt(begun++)]]++;
      }
      if (available[value]-- == 0) {
        String cause =
            taker[value] == NONE
                ? "no enqueue of it had begun, other than any that failed"
                : "it had been dequeued as often as enqueued, last " + calls.ended(taker[value]);
        return Violation.of(took(call) + ", but " + cause, call, taker[value]);
      }
      taker[value] = call;
    }
    return null;
  }

  /** The earliest time at which the enqueued value can have left. */
  private int leaves(int enqueue) {
    int dequeue = taker[queue.value[enqueue]];
    return dequeue == NONE ? ObjectCalls.NEVER : calls.start[dequeue];
  }

  private @Nullable Violation overtaking() {
    int arrived = 0;
    int slowest = NONE;
    for (int i = 0; i < queue.enqueues.size(); i++) {
      int enqueue = queue.enqueues.getInt(i);
      while (arrived < arrivals.size()
          && calls.end[arrivals.getInt(arrived)] < calls.start[enqueue]) {
        int earlier = arrivals.getInt(arrived++);
        slowest = slowest == NONE || leaves(earlier) > leaves(slowest) ? earlier : slowest;
      }
      int dequeue = taker[queue.value[enqueue]];
      if (copies[queue.value[enqueue]] == 1
          && dequeue != NONE
          && slowest != NONE
          && calls.end[dequeue] < leaves(slowest)) {
        return Violation.of(
            "%s ahead of %s, which was enqueued first: its enqueue completed %s, that of %s began %s, and %s"
                .formatted(
                    took(dequeue),
                    queue.show(slowest),
                    calls.ended(slowest),
                    queue.show(enqueue),
                    calls.began(enqueue),
                    fate(slowest)),
            dequeue,
            slowest,
            enqueue,
            taker[queue.value[slowest]]);
      }
    }
    return null;
  }

  /** Sweeps the stretches in which the queue is certainly occupied. */
  private @Nullable Violation falseEmpty() {
    int arrived = 0;
    int occupiedUntil = NONE;
    for (int i = 0; i < queue.empties.size(); i++) {
      int empty = queue.empties.getInt(i);
      while (arrived < arrivals.size()
          && calls.end[arrivals.getInt(arrived)] < Math.max(calls.start[empty], occupiedUntil)) {
        occupiedUntil = Math.max(occupiedUntil, leaves(arrivals.getInt(arrived++)));
      }
      if (occupiedUntil > calls.end[empty]) {
        return explainEmpty(empty);
      }
    }
    return null;
  }

  private Violation explainEmpty(int empty) {
    IntArrayList relay = new IntArrayList();
    int arrived = 0;
    for (int covered = calls.start[empty]; covered < calls.end[empty]; ) {
      int longest = arrivals.getInt(arrived);
      for (;
          arrived < arrivals.size() && calls.end[arrivals.getInt(arrived)] < covered;
          arrived++) {
        longest =
            leaves(arrivals.getInt(arrived)) > leaves(longest) ? arrivals.getInt(arrived) : longest;
      }
      relay.add(longest);
      covered = leaves(longest);
    }
    int first = relay.getInt(0);
    int last = relay.getInt(relay.size() - 1);
    String handover =
        first == last
            ? ""
            : ", others kept the queue occupied until " + queue.show(last) + " was in it too";
    return Violation.of(
        "%s found the queue empty %s, but the enqueue of %s had completed %s%s, and %s"
            .formatted(
                Wording.who(calls.history, calls.start[empty]),
                calls.ended(empty),
                queue.show(first),
                calls.ended(first),
                handover,
                fate(last)),
        empty,
        first,
        last,
        taker[queue.value[last]]);
  }

  private String took(int dequeue) {
    return "%s dequeued %s %s"
        .formatted(
            Wording.who(calls.history, calls.start[dequeue]),
            queue.show(dequeue),
            calls.ended(dequeue));
  }

  private String fate(int enqueue) {
    int dequeue = taker[queue.value[enqueue]];
    if (dequeue != NONE && calls.completed(dequeue)) {
      return "the dequeue of " + queue.show(enqueue) + " began only " + calls.began(dequeue);
    }
    String never = queue.show(enqueue) + " was never dequeued";
    return queue.indeterminateDequeues.isEmpty()
        ? never
        : never + " (too few dequeues with an unknown outcome had begun to account for it)";
  }
}
