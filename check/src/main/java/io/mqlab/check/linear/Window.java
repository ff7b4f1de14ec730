package io.mqlab.check.linear;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/**
 * The calls that are running just before a completion, leaving out the indeterminate ones. Each has
 * a slot, which is its bit in a {@link Config} and is used again after it completes.
 */
final class Window {
  private final ObjectCalls calls;
  private final int[] byEnd;
  private final int[] slots;
  private final int words;

  /** In order of completion, so the first is the one that is due. */
  private final IntArrayList running;

  private int step;
  private int nextToStart;

  Window(ObjectCalls calls) {
    this.calls = calls;
    byEnd = calls.byEnd();
    slots = new int[calls.size()];
    running = new IntArrayList();
    BitSet taken = new BitSet();
    int ended = 0;
    int highest = 0;
    for (int call = 0; call < calls.size(); call++) {
      if (calls.completed(call)) {
        while (calls.end[byEnd[ended]] < calls.start[call]) {
          taken.clear(slots[byEnd[ended++]]);
        }
        slots[call] = taken.nextClearBit(0);
        taken.set(slots[call]);
        highest = Math.max(highest, slots[call]);
      }
    }
    words = highest / Long.SIZE + 1;
    admit();
  }

  Window(Window other) {
    calls = other.calls;
    byEnd = other.byEnd;
    slots = other.slots;
    words = other.words;
    running = new IntArrayList(other.running);
    step = other.step;
    nextToStart = other.nextToStart;
  }

  /** The length of an array with a bit for each slot. */
  int words() {
    return words;
  }

  /** The number of completions that lie behind. */
  int step() {
    return step;
  }

  boolean isFinished() {
    return step == byEnd.length;
  }

  /** The call that is about to complete. */
  int due() {
    return byEnd[step];
  }

  int now() {
    return calls.end[due()];
  }

  int size() {
    return running.size();
  }

  int call(int index) {
    return running.getInt(index);
  }

  int slot(int call) {
    return slots[call];
  }

  void advance() {
    running.removeInt(0);
    step++;
    admit();
  }

  private void admit() {
    for (; !isFinished() && nextToStart < calls.size(); nextToStart++) {
      if (calls.start[nextToStart] > now()) {
        return;
      } else if (calls.completed(nextToStart)) {
        int at = running.size();
        while (at > 0 && calls.end[running.getInt(at - 1)] > calls.end[nextToStart]) {
          at--;
        }
        running.add(at, nextToStart);
      }
    }
  }
}
