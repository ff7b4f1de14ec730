package io.mqlab.check.linear;

import io.mqlab.check.ValueIds;
import io.mqlab.check.format.Values;
import io.mqlab.check.queue.QueueOps;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A queue's calls, sorted by kind, with their values numbered. Lists are in order of invocation.
 */
final class QueueCalls {
  static final int NO_VALUE = -1;

  final ObjectCalls calls;
  final ValueIds values = new ValueIds();

  /** For each call, what it put in or took out. */
  final int[] value;

  final IntArrayList enqueues = new IntArrayList();

  /** The dequeues that found the queue empty. */
  final IntArrayList empties = new IntArrayList();

  final IntArrayList indeterminateDequeues = new IntArrayList();

  QueueCalls(ObjectCalls calls) {
    this.calls = calls;
    value = new int[calls.size()];
    for (int call = 0; call < calls.size(); call++) {
      value[call] = NO_VALUE;
      if (isEnqueue(call)) {
        value[call] = values.of(element(calls, call));
        enqueues.add(call);
      } else if (!calls.completed(call)) {
        indeterminateDequeues.add(call);
      } else if (calls.output(call) == null) {
        empties.add(call);
      } else {
        value[call] = values.of(calls.output(call));
      }
    }
  }

  static void validate(ObjectCalls calls) {
    for (int call = 0; call < calls.size(); call++) {
      if (calls.f(call).equals(QueueOps.ENQUEUE) && element(calls, call) == null) {
        throw calls.unfit(call, "nil cannot be enqueued, since a dequeue of nil means empty");
      }
    }
  }

  private static @Nullable Object element(ObjectCalls calls, int enqueue) {
    Object input = calls.input(enqueue);
    return input != null ? input : calls.output(enqueue);
  }

  boolean isEnqueue(int call) {
    return calls.f(call).equals(QueueOps.ENQUEUE);
  }

  String show(int call) {
    return Values.brief(values.value(value[call]));
  }
}
