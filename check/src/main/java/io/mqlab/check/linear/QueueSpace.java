package io.mqlab.check.linear;

import io.mqlab.check.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The moves for a queue with repeated values. An enqueue gets its place in the queue only when a
 * dequeue takes it, so a state is just the set of enqueues taken so far. Searching over the queue's
 * contents instead would have to guess the order of every pair of overlapping enqueues, and carry
 * all those guesses for as long as the elements stay queued.
 *
 * <p>A dequeue takes, of the enqueues of its value that can be next, the one that completed first:
 * any other can stand in for that one later. An indeterminate dequeue is only of use to remove the
 * oldest element.
 */
final class QueueSpace implements SearchSpace {
  private static final int NONE = -1;

  /** Of the acknowledged enqueues in order of completion, all before the head, and the listed. */
  private record Taken(int head, IntArrayList beyond) {
    Taken plus(int arrival) {
      IntArrayList more = new IntArrayList(beyond.size() + 1);
      more.addAll(beyond);
      more.add(-1 - indexOf(arrival), arrival);
      int run = 0;
      while (run < more.size() && more.getInt(run) == head + run) {
        run++;
      }
      more.removeElements(0, run);
      return new Taken(head + run, more);
    }

    int indexOf(int arrival) {
      return Arrays.binarySearch(beyond.elements(), 0, beyond.size(), arrival);
    }
  }

  private final QueueCalls queue;
  private final ObjectCalls calls;
  private final boolean ordered;
  private final int[] arrivals;

  /** The arrivals, grouped by value; the group of a value begins at its entry in groupStart. */
  private final int[] grouped;

  private final int[] groupStart;

  /** For each place in a group, the earliest start from there to the end of the group. */
  private final int[] earliestStart;

  private final IndeterminateCalls indeterminateCalls;
  private final int[] enqueueKind;
  private int dequeueKind = NONE;

  private final IntArrayList takes = new IntArrayList();
  private long[] empties = new long[0];
  private long[] noSlots = new long[0];
  private Window window;

  QueueSpace(QueueCalls queue, boolean ordered) {
    this.queue = queue;
    this.calls = queue.calls;
    this.ordered = ordered;
    window = new Window(calls);
    arrivals = Arrays.stream(calls.byEnd()).filter(queue::isEnqueue).toArray();
    groupStart = new int[queue.values.size() + 1];
    Sorter byValue = new Sorter();
    for (int arrival = 0; arrival < arrivals.length; arrival++) {
      byValue.add(queue.value[arrivals[arrival]], arrival);
      groupStart[queue.value[arrivals[arrival]] + 1]++;
    }
    Arrays.parallelPrefix(groupStart, Integer::sum);
    grouped = byValue.sorted();
    earliestStart = new int[grouped.length];
    for (int i = grouped.length - 1; i >= 0; i--) {
      int call = arrivals[grouped[i]];
      boolean last = i + 1 == groupStart[queue.value[call] + 1];
      earliestStart[i] =
          Math.min(calls.start[call], last ? ObjectCalls.NEVER : earliestStart[i + 1]);
    }
    indeterminateCalls = new IndeterminateCalls(calls);
    enqueueKind = History.none(queue.values.size());
    for (int call = 0; call < calls.size(); call++) {
      if (!calls.completed(call) && queue.isEnqueue(call)) {
        enqueueKind[queue.value[call]] = indeterminateCalls.add(queue.value[call], call);
      } else if (!calls.completed(call)) {
        dequeueKind = indeterminateCalls.add(NONE, call);
      }
    }
  }

  @Override
  public Object initialState() {
    return new Taken(0, new IntArrayList());
  }

  @Override
  public void focus(Window next) {
    window = next;
    noSlots = new long[window.words()];
    empties = new long[window.words()];
    takes.clear();
    for (int i = 0; i < window.size(); i++) {
      int call = window.call(i);
      if (queue.value[call] == QueueCalls.NO_VALUE) {
        empties[window.slot(call) >> 6] |= 1L << window.slot(call);
      } else if (!queue.isEnqueue(call)) {
        takes.add(call);
      }
    }
  }

  @Override
  public long[] looseSlots() {
    return noSlots;
  }

  @Override
  public void enter(Config config, Sink sink) {
    settle(config.with(config.state), true, sink);
  }

  @Override
  public void expand(Config config, Sink sink) {
    Taken taken = (Taken) config.state;
    int now = window.now();
    int limit = ordered ? Math.min(now, oldestEnd(taken)) : now;
    IntArrayList tried = new IntArrayList();
    for (int i = 0; i < takes.size(); i++) {
      int slot = window.slot(takes.getInt(i));
      int value = queue.value[takes.getInt(i)];
      if (config.isSpent(slot) || tried.contains(value)) {
        continue;
      }
      tried.add(value);
      int arrival = firstToComplete(taken, value, limit);
      int kind = enqueueKind[value];
      if (arrival != NONE || hasUnused(config, kind, limit)) {
        Config next =
            arrival != NONE
                ? config.with(taken.plus(arrival))
                : indeterminateCalls.use(config, taken, kind, now);
        next.spend(slot);
        settle(next, false, sink);
      }
    }
    if (oldestEnd(taken) < now && hasUnused(config, dequeueKind, now)) {
      settle(
          indeterminateCalls.use(config, taken.plus(taken.head()), dequeueKind, now), false, sink);
    }
  }

  private boolean hasUnused(Config config, int kind, int limit) {
    return kind != NONE && indeterminateCalls.hasMoreThan(kind, config.usage.of(kind), limit);
  }

  /** The first arrival of the value that is not taken and began before the limit. */
  private int firstToComplete(Taken taken, int value, int limit) {
    int end = groupStart[value + 1];
    int found = Arrays.binarySearch(grouped, groupStart[value], end, taken.head());
    for (int i = found < 0 ? -1 - found : found; i < end && earliestStart[i] < limit; i++) {
      if (calls.start[arrivals[grouped[i]]] < limit && taken.indexOf(grouped[i]) < 0) {
        return grouped[i];
      }
    }
    return NONE;
  }

  private int oldestEnd(Taken taken) {
    return taken.head() == arrivals.length ? ObjectCalls.NEVER : calls.end[arrivals[taken.head()]];
  }

  private void settle(Config config, boolean entering, Sink sink) {
    boolean emptied = oldestEnd((Taken) config.state) >= window.now() && config.markDone(empties);
    if (queue.isEnqueue(window.due())) {
      // This may be the last moment at which the running dequeues can leave the queue empty.
      if (entering || emptied) {
        sink.finish(config);
      }
      if (!config.hasDone(empties)) {
        sink.proceed(config);
      }
    } else if (config.isDone(window.slot(window.due()))) {
      sink.finish(config);
    } else {
      sink.proceed(config);
    }
  }

  @Override
  public long score(Config config) {
    return config.cost
        + 3L * config.spentCount()
        - 2L * config.doneCount()
        + ((Taken) config.state).beyond().size();
  }

  @Override
  public String describe(Object state) {
    Taken taken = (Taken) state;
    if (oldestEnd(taken) >= window.now()) {
      return "the queue empty";
    }
    int oldest = arrivals[taken.head()];
    return queue.show(oldest) + ", enqueued " + calls.ended(oldest) + ", as the oldest element";
  }
}
