package io.mqlab.result.run;

import java.util.List;
import java.util.Map;

/**
 * What became of the operations of a workload other than the queue.
 *
 * @param functions by the operations' names, final ones included
 * @param witness the positions in the history, from 0, that show a failure
 */
public record OperationResult(
    String workload, Map<String, Counts> functions, List<Integer> witness) {

  /**
   * Jepsen's three outcomes.
   *
   * @param fail certainly did not happen
   * @param info may have happened
   */
  public record Counts(long ok, long fail, long info) {
    public Counts plus(Counts other) {
      return new Counts(ok + other.ok, fail + other.fail, info + other.info);
    }

    public long all() {
      return ok + fail + info;
    }
  }

  public Counts total() {
    return functions.values().stream().reduce(new Counts(0, 0, 0), Counts::plus);
  }
}
