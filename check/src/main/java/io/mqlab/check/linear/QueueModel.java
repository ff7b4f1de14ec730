package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.Model;
import io.mqlab.check.queue.QueueOps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Queues, with or without order. A dequeue that returns nil found the queue empty. */
public sealed interface QueueModel<S> extends Model<S> {
  @Override
  default List<String> functions() {
    return List.of(QueueOps.ENQUEUE, QueueOps.DEQUEUE);
  }

  @Override
  default boolean isReadOnly(Call call) {
    return !enqueues(call) && !call.indeterminate() && call.output() == null;
  }

  private static boolean enqueues(Call call) {
    return call.f().equals(QueueOps.ENQUEUE);
  }

  /** The state lists the elements from the head. */
  record Fifo() implements QueueModel<List<Object>> {
    @Override
    public List<Object> initial() {
      return List.of();
    }

    @Override
    public List<List<Object>> step(List<Object> state, Call call) {
      if (enqueues(call)) {
        List<Object> longer = new ArrayList<>(state);
        longer.add(Objects.requireNonNull(ObjectCalls.argument(call)));
        return List.of(List.copyOf(longer));
      } else if (state.isEmpty()) {
        return call.output() == null ? List.of(state) : List.of();
      }
      return call.indeterminate() || state.get(0).equals(call.output())
          ? List.of(List.copyOf(state.subList(1, state.size())))
          : List.of();
    }

    @Override
    public String toString() {
      return "fifo-queue";
    }
  }

  /** The state counts the copies of each element. */
  record Unordered() implements QueueModel<Map<Object, Integer>> {
    @Override
    public Map<Object, Integer> initial() {
      return Map.of();
    }

    @Override
    public List<Map<Object, Integer>> step(Map<Object, Integer> state, Call call) {
      Object output = call.output();
      if (enqueues(call)) {
        return List.of(changed(state, Objects.requireNonNull(ObjectCalls.argument(call)), 1));
      } else if (call.indeterminate()) {
        return state.keySet().stream().map(element -> changed(state, element, -1)).toList();
      } else if (output == null) {
        return state.isEmpty() ? List.of(state) : List.of();
      }
      return state.containsKey(output) ? List.of(changed(state, output, -1)) : List.of();
    }

    private static Map<Object, Integer> changed(Map<Object, Integer> state, Object key, int by) {
      Map<Object, Integer> next = new HashMap<>(state);
      next.merge(key, by, Integer::sum);
      next.remove(key, 0);
      return next;
    }

    @Override
    public String toString() {
      return "unordered-queue";
    }
  }
}
