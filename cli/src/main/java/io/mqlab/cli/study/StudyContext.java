package io.mqlab.cli.study;

import io.mqlab.cli.ChildMain;
import io.mqlab.cli.Interruption;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.cli.output.Terminal;
import io.mqlab.cli.output.Views;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.stress.Stress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;

/** What a command that loops over runs needs: progress, Ctrl-C, and a runner. */
public final class StudyContext implements AutoCloseable {
  public final ProgressPrinter progress;
  public final BooleanSupplier interrupted;
  public final Runner runner;

  public StudyContext(CommandLine command) {
    this(command, () -> false);
  }

  /** With a further reason to stop, beside Ctrl-C. */
  StudyContext(CommandLine command, BooleanSupplier outOfTime) {
    ProgressPrinter printer = new ProgressPrinter(command.getErr(), Terminal.showsLiveProgress());
    BooleanSupplier signalled =
        Interruption.watch(
            () -> printer.note("Stopping: healing, draining and writing the report"));
    this.progress = printer;
    this.interrupted = () -> signalled.getAsBoolean() || outOfTime.getAsBoolean();
    this.runner =
        new Runner(System.getenv(), ChildMain.class, Stress::search, progress, interrupted);
  }

  /** Makes the study's folder: the one that --out names, or a new one. */
  StudyRunner workbench(Optional<Path> out, String name) {
    return new StudyRunner(
        runner, RunFolder.create(out, name), progress, interrupted, this::afterRun);
  }

  /** Draws one run of many, and says how it ended. */
  public void afterRun(RunFolder run) {
    RunResult result = Views.draw(run);
    progress.note("Verdict: " + result.verdict() + ". " + result.reason());
  }

  @Override
  public void close() {
    progress.close();
  }
}
