package io.mqlab.study.shrink;

import io.mqlab.check.History;
import io.mqlab.check.format.HistoryFiles;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the fault that is nearest in time to most of a failure's evidence. */
final class Suspect {
  private final List<ReplayableFault> faults;
  private final Map<ReplayableFault, Long> evidence = new LinkedHashMap<>();

  private Suspect(List<ReplayableFault> faults) {
    this.faults = faults;
  }

  static Optional<ReplayableFault> among(
      List<ReplayableFault> faults, RunResult result, RunFolder folder) {
    Suspect suspect = new Suspect(faults);
    result.losses().forEach(loss -> suspect.add(loss.startMs(), loss.endMs(), loss.count()));
    OperationResult operations = result.operations();
    if (operations != null && Files.exists(folder.history())) {
      History history = read(folder);
      operations.witness().stream()
          .filter(at -> at < history.size())
          .map(at -> history.timeNanos(at) / 1_000_000)
          // The final operations show a failure, but not when it came about.
          .filter(millis -> millis < result.phases().loadEndMs())
          .forEach(millis -> suspect.add(millis, millis, 1));
    }
    return suspect.evidence.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private void add(long startMs, long endMs, long weight) {
    faults.stream()
        .min(
            Comparator.comparingLong(
                fault -> Math.max(0, Math.max(fault.startMs() - endMs, startMs - fault.endMs()))))
        .ifPresent(nearest -> evidence.merge(nearest, weight, Long::sum));
  }

  private static History read(RunFolder folder) {
    try {
      return HistoryFiles.read(folder.history());
    } catch (IOException e) {
      throw RunFolder.unreadable(folder.history(), e);
    }
  }
}
