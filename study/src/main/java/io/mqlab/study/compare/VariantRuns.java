package io.mqlab.study.compare;

import io.mqlab.result.run.RunResult;
import java.util.List;
import java.util.Objects;

/** The runs of one variant of one scenario; {@code label} is what its side is called. */
record VariantRuns(String scenario, String label, List<ComparedRun> runs) {
  List<RunResult> counted() {
    return runs.stream()
        .filter(ComparedRun::counts)
        .map(run -> Objects.requireNonNull(run.result()))
        .toList();
  }

  VariantRuns called(String side) {
    return new VariantRuns(scenario, side, runs);
  }
}
