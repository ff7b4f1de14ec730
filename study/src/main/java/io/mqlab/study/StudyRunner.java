package io.mqlab.study;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Does a study's runs, each in a folder of its own under the study's.
 *
 * @param afterRun given each run that has a result
 */
public record StudyRunner(
    Runner runner,
    RunFolder folder,
    Progress.Listener progress,
    BooleanSupplier interrupted,
    Consumer<RunFolder> afterRun) {

  public RunResult run(String name, ScenarioDraft draft) {
    RunFolder run = runner.run(resolve(draft).into(folder.path().resolve(name)));
    afterRun.accept(run);
    return run.readResult();
  }

  /** For a study within this one. */
  public StudyRunner in(RunFolder other) {
    return new StudyRunner(runner, other, progress, interrupted, afterRun);
  }

  public StudyRunner afterEachRun(Runnable also) {
    return new StudyRunner(
        runner, folder, progress, interrupted, afterRun.andThen(any -> also.run()));
  }

  public ResolvedScenario resolve(ScenarioDraft draft) {
    return runner.resolve(draft);
  }

  public void note(String text) {
    progress.note(text);
  }

  public boolean isInterrupted() {
    return interrupted.getAsBoolean();
  }

  /** The critical findings, which are what fails a run. One that did not fail has none. */
  public static List<Finding> anomalies(RunResult result) {
    return result.findings().stream()
        .filter(
            it -> result.verdict() == Verdict.FAIL && it.severity() == Finding.Severity.CRITICAL)
        .toList();
  }
}
