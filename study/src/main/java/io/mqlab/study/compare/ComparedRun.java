package io.mqlab.study.compare;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Series;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run, and whether its figures can be trusted.
 *
 * @param why it is not simply counted; empty if it is
 */
record ComparedRun(Path folder, @Nullable RunResult result, Status status, String why) {
  enum Status {
    COUNTED,
    /** It failed, but its figures are true. Leaving out the slow runs would flatter the rest. */
    MISSED_LIMIT,
    /** Left out for a reason that has nothing to do with the broker. */
    SET_ASIDE,
    /** Left out because something went wrong, so the other runs cannot clear its side. */
    SPOILT
  }

  static ComparedRun of(Path folder, RunResult result) {
    if (result.verdict() != Verdict.PASS) {
      String why = (result.verdict() == Verdict.FAIL ? "it failed. " : "its verdict is unknown. ");
      if (!onlyMissedLimit(result)) {
        return new ComparedRun(folder, result, Status.SPOILT, why + result.reason());
      }
    }
    long unacknowledged = unacknowledged(result.messages());
    // A fault, or stress, is meant to cost some sends.
    if (unacknowledged > 0 && result.faults().isEmpty() && result.mode() == Mode.BENCH) {
      return new ComparedRun(
          folder,
          result,
          Status.SPOILT,
          Words.count(unacknowledged, "send") + " went unacknowledged, which flatters latency.");
    }
    return result.verdict() == Verdict.PASS
        ? new ComparedRun(folder, result, Status.COUNTED, "")
        : new ComparedRun(folder, result, Status.MISSED_LIMIT, result.reason());
  }

  static ComparedRun of(RunFolder folder) {
    return of(folder.path(), folder.readResult());
  }

  /** A run of a series, which may have left no result. */
  static ComparedRun of(RunFolder folder, Series.Entry entry) {
    boolean interrupted = entry.state() == Series.State.INTERRUPTED;
    ComparedRun run =
        Files.exists(folder.result())
            ? of(folder)
            : new ComparedRun(folder.path(), null, Status.SPOILT, "it has no result.json.");
    // What went wrong after a failure was recorded does not undo that.
    if (entry.state() == Series.State.COULD_NOT_RUN && run.verdict() != Verdict.FAIL) {
      return new ComparedRun(
          folder.path(), null, Status.SPOILT, "it could not run: " + entry.error());
    }
    // Ctrl-C excuses a run that was cut short, but not one that lost messages.
    boolean lostOrWorse = run.verdict() == Verdict.FAIL && !run.counts();
    return interrupted && !lostOrWorse ? run.setAside("it was interrupted.") : run;
  }

  ComparedRun setAside(String because) {
    return new ComparedRun(folder, result, Status.SET_ASIDE, because);
  }

  boolean counts() {
    return status == Status.COUNTED || status == Status.MISSED_LIMIT;
  }

  Verdict verdict() {
    return result == null ? Verdict.UNKNOWN : result.verdict();
  }

  private static boolean onlyMissedLimit(RunResult result) {
    var notPassed =
        result.checks().entrySet().stream()
            .filter(check -> check.getValue().verdict() != Verdict.PASS)
            .toList();
    return result.verdict() == Verdict.FAIL
        && !notPassed.isEmpty()
        && notPassed.stream().allMatch(check -> check.getKey().startsWith("slo "));
  }

  private static long unacknowledged(MessageCounts counts) {
    return Objects.requireNonNullElse(counts.failed(), 0L)
        + Objects.requireNonNullElse(counts.indeterminate(), 0L);
  }
}
