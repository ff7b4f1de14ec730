package io.mqlab.check;

import io.mqlab.check.format.Values;
import io.mqlab.check.queue.QueueOps;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Pairs invocations with completions. A process has one operation open at a time, except that it
 * may dequeue while its drain is open, as Jepsen's older queue tests do.
 */
final class Pairing {
  private final HistoryBuilder columns;

  /** For each process, its innermost open invocation, and the drain around that one. */
  private final IntArrayList open = new IntArrayList();

  private final IntArrayList outerDrain = new IntArrayList();

  Pairing(HistoryBuilder columns) {
    this.columns = columns;
  }

  /** Whether the process has a drain open, with or without a dequeue inside it. */
  boolean draining(int process) {
    return awaitsOnlyItsDrain(process)
        || (known(process) && outerDrain.getInt(process) != History.NONE);
  }

  boolean awaitsOnlyItsDrain(int process) {
    return known(process)
        && open.getInt(process) != History.NONE
        && f(open.getInt(process)).equals(QueueOps.DRAIN);
  }

  void invoke(int at) {
    int process = process(at);
    int before = open.getInt(process);
    if (before != History.NONE) {
      if (!f(at).equals(QueueOps.DEQUEUE) || !draining(process)) {
        throw unpaired(at, "is invoked while its " + describe(before) + " has not completed");
      } else if (awaitsOnlyItsDrain(process)) {
        outerDrain.set(process, before);
      }
    }
    open.set(process, at);
  }

  /** Returns the invocation. */
  int complete(int at) {
    int process = process(at);
    int invocation = open.getInt(process);
    int drain = outerDrain.getInt(process);
    if (invocation == History.NONE) {
      throw unpaired(at, "completes, but was never invoked");
    } else if (drain != History.NONE && f(at).equals(QueueOps.DRAIN)) {
      // A drain that times out leaves its last dequeue behind, which may yet complete.
      outerDrain.set(process, History.NONE);
      return drain;
    } else if (columns.functionIds[invocation] != columns.functionIds[at]) {
      throw unpaired(at, "completes, but what it invoked is the " + describe(invocation));
    }
    open.set(process, drain);
    outerDrain.set(process, History.NONE);
    return invocation;
  }

  private boolean known(int process) {
    return process < open.size();
  }

  private int process(int at) {
    int process = columns.processIds[at];
    while (!known(process)) {
      open.add(History.NONE);
      outerDrain.add(History.NONE);
    }
    return process;
  }

  private String f(int at) {
    return columns.functions.get(columns.functionIds[at]);
  }

  private MalformedHistoryException unpaired(int at, String problem) {
    String process = Values.brief(columns.processes.value(columns.processIds[at]));
    return columns.malformed(
        columns.lines[at], "process " + process + "'s " + Values.briefName(f(at)) + " " + problem);
  }

  private String describe(int at) {
    return Values.briefName(f(at)) + " of line " + columns.lines[at];
  }
}
