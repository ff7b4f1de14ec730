package io.mqlab.check;

import io.mqlab.check.linear.KeyedChecker;
import io.mqlab.check.linear.LinearizabilityChecker;
import io.mqlab.check.log.LogChecker;
import io.mqlab.check.queue.QueueChecker;
import io.mqlab.check.queue.TotalQueueChecker;
import io.mqlab.check.set.FullSetChecker;
import io.mqlab.check.set.SetChecker;
import io.mqlab.check.transaction.TransactionChecker;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The built-in checkers. */
public final class Checkers {
  private Checkers() {}

  /** Passes every history that can be read. */
  public static Checker noop() {
    return history -> new CheckResult(Verdict.PASS, "Nothing was checked.");
  }

  /** Jepsen's {@code queue}: every dequeue takes a message that was sent and not yet taken. */
  public static Checker queue() {
    return new QueueChecker();
  }

  /** Jepsen's {@code total-queue}: all that was acknowledged comes out, and nothing unsent does. */
  public static Checker totalQueue() {
    return history -> TotalQueueChecker.check(history, null);
  }

  /**
   * As {@link #totalQueue()}, and it also fails the delivery of a send that failed or had not
   * begun, and the duplicates and reordering that the guarantee forbids.
   *
   * <p>A history may begin with the nemesis operation {@code :expect-drain}. Then, until a drain
   * has finished, a missing message is unread and not lost.
   */
  public static Checker totalQueue(Guarantee guarantee) {
    return history -> TotalQueueChecker.check(history, guarantee);
  }

  /**
   * For a queue whose operations have a topic, a partition and an offset, and whose log is read
   * once more at the end. It tells what the broker erased from what the consumers skipped, and
   * reports every anomaly of offsets, whether or not the guarantee forbids it.
   */
  public static Checker log(Guarantee guarantee) {
    return new LogChecker(guarantee);
  }

  /** Jepsen's {@code set}: the last read has every acknowledged add, and nothing never added. */
  public static Checker set() {
    return history -> SetChecker.check(history, null);
  }

  /**
   * As {@link #set()}, and it also fails an element whose add failed or had not begun, and
   * duplicates if the guarantee forbids them.
   */
  public static Checker set(Guarantee guarantee) {
    return history -> SetChecker.check(history, guarantee);
  }

  /** Jepsen's {@code set-full}: follows each element through every read. Reads may be stale. */
  public static Checker setFull() {
    return history -> FullSetChecker.check(history, false);
  }

  /** As {@link #setFull()}, and a stale read fails. */
  public static Checker setFullWithFreshReads() {
    return history -> FullSetChecker.check(history, true);
  }

  /** Whether each operation can be given one instant at which it took effect on the model. */
  public static Checker linearizable(Model<?> model) {
    return linearizable(model, Algorithm.AUTO);
  }

  public static Checker linearizable(Model<?> model, Algorithm algorithm) {
    return new LinearizabilityChecker(model, algorithm);
  }

  /** For values of the form {@code [key value]}: checks each key on its own, in parallel. */
  public static Checker linearizablePerKey(Model<?> model, Algorithm algorithm) {
    return new KeyedChecker(model, algorithm);
  }

  /** For consume, transform, produce: aborted reads, torn transactions, loss and duplicates. */
  public static Checker transactions() {
    return TransactionChecker::check;
  }

  /** Measures latency and rate. It has no limits to hold them to, so it does not fail. */
  public static Checker perf() {
    return new PerfChecker();
  }

  /** The checker, giving "unknown" on a crash, a full heap or the end of its time. */
  public static Checker safe(Checker checker, Duration timeLimit) {
    return new SafeChecker(checker, timeLimit, () -> false);
  }

  /**
   * Runs named checkers safely, each with the whole time limit. They take turns, so that one that
   * fills the heap does not bring down another. If the lines have no index and their times put them
   * in another order, a verdict stands only if both orders give it.
   */
  public static Map<String, CheckResult> checkAll(
      Map<String, Checker> checkers, History history, Duration timeLimit) {
    return checkAll(checkers, history, timeLimit, () -> false);
  }

  /** The same, but once told to stop it gives "unknown" for whatever is still undecided. */
  public static Map<String, CheckResult> checkAll(
      Map<String, Checker> checkers, History history, Duration timeLimit, BooleanSupplier stop) {
    Map<String, CheckResult> results = new LinkedHashMap<>();

    Supplier<Optional<TimeOrder>> timeOrder = TimeOrder.onceFor(history);
    checkers.forEach(
        (name, checker) -> {
          // Sorting a large history can itself fill the heap, so it too is done under the guard.
          Checker guarded =
              it ->
                  timeOrder.get().map(order -> order.confirming(checker)).orElse(checker).check(it);
          results.put(name, new SafeChecker(guarded, timeLimit, stop).check(history));
        });
    return results;
  }

  /** Fail outranks unknown, which outranks pass. */
  public static Verdict verdictOf(Map<String, CheckResult> results) {
    return results.values().stream().map(CheckResult::verdict).reduce(Verdict.PASS, Verdict::and);
  }
}
