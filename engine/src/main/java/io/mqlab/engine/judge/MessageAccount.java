package io.mqlab.engine.judge;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.check.log.LogChecker;
import io.mqlab.check.log.LogReport;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What became of a run's messages.
 *
 * @param lostStillInLog how many of the lost the last read found; null if there was none
 * @param checks the results of the checkers of its history, by name
 */
record MessageAccount(
    MessageCounts counts,
    List<LossSpan> losses,
    @Nullable Long lostStillInLog,
    Map<String, CheckResult> checks,
    List<LogReport.Observation> logAnomalies) {
  private static final String TOTAL_QUEUE = "total-queue";

  static MessageAccount of(RecordedRun run, CheckOptions options) {
    History history = run.history();
    if (history != null && !run.plan().queues()) {
      Map<String, CheckResult> checks = options.run(options.ofWorkload(), history);
      return new MessageAccount(MessageCounts.NONE, List.of(), null, checks, List.of());
    }
    MessageAccount account = new LedgerAccount(run).account();
    return history == null ? account : account.checked(run, history, options);
  }

  /**
   * The checkers count on their own, so each of the two accounts guards against the other's slips.
   */
  private MessageAccount checked(RecordedRun run, History history, CheckOptions options) {
    Guarantee guarantee = run.plan().guarantee();
    Map<String, Checker> checkers = new LinkedHashMap<>();
    checkers.put(TOTAL_QUEUE, Checkers.totalQueue(guarantee));
    List<LogReport.Observation> anomalies = new CopyOnWriteArrayList<>();
    if (run.cluster().keepsLog()) {
      checkers.put(
          "log",
          whole -> {
            LogReport log = new LogChecker(guarantee).examine(whole);
            anomalies.addAll(log.observations());
            return log.result();
          });
    }
    Map<String, CheckResult> results = new LinkedHashMap<>(options.run(checkers, history));
    // That checker knows nothing of removal, so where that is its only doubt the account decides.
    boolean accounted = run.evidence().drained() && count(MessageCounts::unread) == 0;
    if (accounted && history.type(history.size() - 1) != Op.Type.OK) {
      results.computeIfPresent(TOTAL_QUEUE, (name, it) -> it.verdict() == Verdict.FAIL ? it : null);
    }
    return new MessageAccount(counts, losses, lostStillInLog, results, anomalies);
  }

  /** One of the counts, or 0 if it was not measured. */
  long count(Function<MessageCounts, @Nullable Long> which) {
    return Objects.requireNonNullElse(which.apply(counts), 0L);
  }

  /** Acknowledged, and not delivered to some group. */
  long undelivered() {
    return count(MessageCounts::lost)
        + count(MessageCounts::unread)
        + count(MessageCounts::removed);
  }
}
