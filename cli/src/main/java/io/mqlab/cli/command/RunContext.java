package io.mqlab.cli.command;

import io.mqlab.cli.ChildMain;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.cli.output.Views;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.Result;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.stress.Stress;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** What a command that does runs needs: progress, Ctrl-C, and a runner. */
public record RunContext(ProgressPrinter progress, BooleanSupplier interrupted, Runner runner)
    implements AutoCloseable {
  public static RunContext open(PrintWriter err) {
    return open(err, () -> false, event -> {});
  }

  /** With a further reason to stop, beside Ctrl-C, and a further listener. */
  public static RunContext open(
      PrintWriter err, BooleanSupplier outOfTime, Progress.Listener also) {
    ProgressPrinter progress = ProgressPrinter.start(err);
    BooleanSupplier signalled =
        Interruption.watch(
            () -> progress.note("Stopping: healing, draining and writing the report"));
    BooleanSupplier interrupted = () -> signalled.getAsBoolean() || outOfTime.getAsBoolean();
    Progress.Listener both =
        event -> {
          progress.on(event);
          also.on(event);
        };
    return new RunContext(
        progress,
        interrupted,
        new Runner(System.getenv(), ChildMain.class, Stress::search, both, interrupted));
  }

  /** Makes the study's folder: the one that --out names, or a new one. */
  public StudyRunner study(Optional<Path> out, String name) {
    return new StudyRunner(
        runner, RunFolder.create(out, name), progress, interrupted, this::afterRun);
  }

  /** Draws one run of many, and says how it ended. */
  public void afterRun(RunFolder run) {
    Result result = Views.draw(run).result();
    progress.note("Verdict: " + result.verdict() + ". " + result.reason());
  }

  @Override
  public void close() {
    progress.close();
  }
}
