package io.mqlab.cli.run;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.Clock;
import io.mqlab.cli.ChildMain;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.Interruption;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.engine.run.Runner;
import io.mqlab.engine.run.shard.ShardConfig;
import io.mqlab.engine.run.shard.ShardRules;
import io.mqlab.engine.workers.ControlInput;
import io.mqlab.engine.workers.WorkerController;
import io.mqlab.engine.workers.WorkerFiles;
import io.mqlab.engine.workers.WorkerJob;
import io.mqlab.engine.workers.WorkerLauncher;
import io.mqlab.store.UserFiles;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.stress.Stress;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A run whose load is shared: this process is one shard, or starts them all elsewhere. */
record SharedRun(WorkerOptions options, ShardConfig shards, PrintWriter out, PrintWriter err) {

  /** Returns the folder to judge: none after a dry run, or in a worker that has handed it over. */
  Optional<RunFolder> perform(Supplier<ScenarioDraft> scenario, boolean dryRun, boolean json) {
    if (options.job().isPresent()) {
      serve(options.job().get());
      return Optional.empty();
    }
    ScenarioDraft given = scenario.get();
    Optional<WorkerLauncher> launcher =
        options.launcher(given.get(Option.SSH_CONFIG).map(Flags::path));
    ScenarioDraft draft =
        ShardRules.withDefaults(
            given.without(Option.SSH_CONFIG), shards.shard().count(), shards.runId());
    try (RunContext context = RunContext.open(err)) {
      ResolvedScenario resolved = context.runner().resolve(draft);
      ShardRules.check(resolved, shards.shard().count());
      context.runner().validate(resolved);
      Supplier<WorkerJob> job =
          () -> new WorkerJob(resolved, ScenarioBundle.of(resolved, System.getenv()), shards);
      if (dryRun) {
        require(
            !json || launcher.isEmpty(), "--dry-run with --workers prints YAML. Leave out --json.");
        out.print(
            json
                ? Json.line(ScenarioFile.toDocument(resolved.draft())) + "\n"
                : launcher
                    .map(it -> it.describe(job.get()))
                    .orElse(ScenarioFile.toYaml(resolved.draft())));
        out.flush();
        return Optional.empty();
      }
      return Optional.of(
          launcher.isPresent()
              ? new WorkerController(job.get(), context.progress(), context.interrupted())
                  .run(launcher.get())
              : context.runner().runShard(resolved, shards));
    }
  }

  /** The results are for the control process to judge, so handing them over is success. */
  private void serve(String job) {
    boolean piped = job.equals("-");
    AtomicBoolean told = new AtomicBoolean();
    BooleanSupplier signalled = Interruption.watch(() -> {});
    BooleanSupplier stopped =
        () ->
            signalled.getAsBoolean()
                || (piped ? told.get() : Files.exists(Path.of(WorkerFiles.STOP_FILE)));
    try (WorkerFiles files =
        new WorkerFiles(
            piped ? listen(told) : UserFiles.text(Path.of(job)),
            options.scratch(),
            System.getenv())) {
      Runner runner =
          new Runner(
              files.environment(),
              ChildMain.class,
              Stress::search,
              new ProgressPrinter(err, false, Clock.SYSTEM),
              stopped);
      RunFolder folder = runner.runShard(runner.resolve(files.draft()), shards);
      if (piped) {
        files.print(folder, out);
      } else {
        files.pack(folder, Path.of(WorkerFiles.RESULTS_FILE));
        Clock.SYSTEM.after(WorkerFiles.KEEPING_TIME).await(signalled);
      }
    }
  }

  private static String listen(AtomicBoolean told) {
    // As a signal does, the exit allows a bounded time to drain and tidy up.
    return ControlInput.listen(
        System.in, Clock.SYSTEM, () -> told.set(true), () -> System.exit(ExitCode.UNKNOWN));
  }
}
