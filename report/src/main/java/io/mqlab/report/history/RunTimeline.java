package io.mqlab.report.history;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.queue.QueueOps;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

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
    if (check.verdict() == Verdict.FAIL || !truncated) {
      return check.witness();
    }
    return result.checks().containsKey("log")
        ? Checkers.log(guarantee).check(history).witness()
        : firstTruncated(history);
  }

  /**
   * For a run of the first release, whose last read has no offsets. What has left the log after the
   * first message that is still in it did not simply expire.
   */
  private static List<Integer> firstTruncated(History history) {
    int read = succeeded(history, QueueOps.READ_LOG).max().orElse(History.NONE);
    if (read == History.NONE || !(history.value(read) instanceof Collection<?> contents)) {
      return List.of();
    }
    Set<Object> log = new HashSet<>(contents);
    IntPredicate gone = at -> !log.contains(history.value(at));
    return succeeded(history, QueueOps.ENQUEUE)
        .dropWhile(gone.and(at -> !log.isEmpty()))
        .filter(gone)
        .mapToObj(at -> List.of(at, read))
        .findFirst()
        .orElse(List.of());
  }

  private static IntStream succeeded(History history, String f) {
    return IntStream.range(0, history.size())
        .filter(at -> history.f(at).equals(f) && history.type(at) == Op.Type.OK);
  }
}
