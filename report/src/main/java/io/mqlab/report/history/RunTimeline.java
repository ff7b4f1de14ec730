package io.mqlab.report.history;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Verdict;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The timeline of a {@code verify} run, which opens on the first message that it lost. */
public final class RunTimeline {
  private RunTimeline() {}

  /** Empty if the run kept no history. */
  public static Optional<HistoryTimeline> of(RunFolder folder, RunResult result) {
    if (!Files.exists(folder.history())) {
      return Optional.empty();
    }
    try {
      History history = History.read(folder.history());
      return Optional.of(HistoryTimeline.of(history, witness(history, result)));
    } catch (IOException | MalformedHistoryException | WrongCheckerException e) {
      // The rest of the report does not need the history. The cause would name the user's folder.
      return Optional.of(undrawn("it cannot be read; mqlab check says why"));
    } catch (OutOfMemoryError e) {
      return Optional.of(undrawn("it does not fit in Java's heap"));
    }
  }

  private static HistoryTimeline undrawn(String cause) {
    return new HistoryTimeline("", "The history is not drawn: " + cause + ".");
  }

  static List<Integer> witness(History history, RunResult result) {
    if (result.operations() != null) {
      // The checker may be a plug-in's, which is not at hand, so the run kept what it found.
      return result.operations().witness().stream()
          .filter(at -> at >= 0 && at < history.size())
          .toList();
    }
    Guarantee guarantee = result.guarantee().orElse(Guarantee.AT_LEAST_ONCE);
    CheckResult check = Checkers.totalQueue(guarantee).check(history);
    boolean truncated = Objects.requireNonNullElse(result.messages().truncated(), 0L) > 0;
    return check.verdict() != Verdict.FAIL && truncated && result.checks().containsKey("log")
        ? Checkers.log(guarantee).check(history).witness()
        : check.witness();
  }
}
