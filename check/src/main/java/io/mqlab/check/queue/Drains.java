package io.mqlab.check.queue;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Wording;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether the queue was read to its end, which is what makes a missing message a lost one.
 *
 * @param doubt why it may not have been, or null
 * @param readsUnrecorded whether some of the reading is not in the history at all
 * @param lastFinished the completion of the last drain that finished
 * @param indeterminateDequeues how many dequeues may have taken a message without reporting it
 */
record Drains(
    @Nullable String doubt, boolean readsUnrecorded, int lastFinished, int indeterminateDequeues) {

  static Drains of(History history) {
    boolean promised = history.isCutOff();
    int lastFinished = History.NONE;
    int indeterminateDequeues = 0;
    boolean abandoned = false;
    boolean readsUnrecorded = false;
    String doubt = null;
    Map<Object, Integer> lastDrainOf = new HashMap<>();
    BitSet dequeuing = new BitSet();
    BitSet forgetful = new BitSet();
    IntArrayList drains = new IntArrayList();
    for (int at = 0; at < history.size(); at++) {
      String f = history.f(at);
      if (!history.isClient(at) && f.equals(QueueOps.EXPECT_DRAIN)) {
        promised = true;
      } else if (history.isInvocation(at) && f.equals(QueueOps.DEQUEUE)) {
        indeterminateDequeues += history.outcome(at) == Op.Type.INFO ? 1 : 0;
        abandoned |= history.partner(at) == History.NONE;
        int drain = lastDrainOf.getOrDefault(history.process(at), History.NONE);
        if (drain != History.NONE && history.partner(drain) > at) {
          (history.partner(at) == History.NONE ? forgetful : dequeuing).set(drain);
        }
      } else if (history.isInvocation(at) && f.equals(QueueOps.DRAIN)) {
        lastDrainOf.put(history.process(at), at);
        drains.add(at);
      }
    }
    for (int at : drains) {
      int end = history.partner(at);
      if (history.outcome(at) == Op.Type.OK && forgetful.get(at)) {
        doubt =
            "the drain that began " + Wording.when(history, at) + " does not tell all that it took";
        readsUnrecorded = true;
      } else if (history.outcome(at) == Op.Type.OK) {
        lastFinished = Math.max(lastFinished, end);
      } else if (history.outcome(at) == Op.Type.FAIL) {
        abandoned = true;
      } else {
        doubt = "the drain that began " + Wording.when(history, at) + " did not finish";
        readsUnrecorded |=
            end == History.NONE
                || !(history.value(end) instanceof Collection<?> || dequeuing.get(at));
      }
    }
    if (doubt == null && promised && (lastFinished == History.NONE || abandoned)) {
      doubt = "the history ends before the queue was drained";
      readsUnrecorded = true;
    }
    return new Drains(doubt, readsUnrecorded, lastFinished, indeterminateDequeues);
  }
}
