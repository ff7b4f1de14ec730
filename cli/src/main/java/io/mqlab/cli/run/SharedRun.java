package io.mqlab.cli.run;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.cli.ChildMain;
import io.mqlab.cli.Interruption;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.cli.output.Views;
import io.mqlab.cli.study.StudyContext;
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
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.stress.Stress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import picocli.CommandLine;

/** A run whose load is shared: this process is one shard, or starts them all elsewhere. */
record SharedRun(WorkerOptions options, ShardConfig terms, CommandLine command) {
  private static final Duration COLLECTION_TIME = Duration.ofMinutes(10);

  /** Returns the exit code. */
  int perform(Supplier<ScenarioDraft> scenario, boolean dryRun, boolean json) {
    if (options.parcel().isPresent()) {
      return serve(options.parcel().get());
    }
    ScenarioDraft given = scenario.get();
    Optional<WorkerLauncher> launcher =
        options.launcher(
            given.get(Option.SSH_CONFIG).map(it -> Resolver.path(it, System.getenv())));
    ScenarioDraft draft =
        ShardRules.withDefaults(
            given.without(Option.SSH_CONFIG), terms.shard().count(), terms.runId());
    RunFolder folder;
    try (StudyContext context = new StudyContext(command)) {
      ResolvedScenario resolved = context.runner.resolve(draft);
      ShardRules.check(resolved, terms.shard().count());
      context.runner.validate(resolved);
      Supplier<WorkerJob> errand =
          () -> new WorkerJob(resolved, ScenarioBundle.of(resolved, System.getenv()), terms);
      if (dryRun) {
        if (json && launcher.isPresent()) {
          throw new BadInputException("--dry-run with --workers prints YAML. Leave out --json.");
        }
        command
            .getOut()
            .print(
                json
                    ? Json.line(ScenarioFile.toDocument(resolved.draft())) + "\n"
                    : launcher
                        .map(it -> it.describe(errand.get()))
                        .orElse(ScenarioFile.toYaml(resolved.draft())));
        command.getOut().flush();
        return ExitCode.PASS;
      }
      folder =
          launcher.isPresent()
              ? new WorkerController(errand.get(), context.progress, context.interrupted)
                  .run(launcher.get())
              : context.runner.runShard(resolved, terms);
    }
    return ExitCode.of(Views.publish(folder, json, command).verdict());
  }

  /** The results are for the control process to judge, so handing them over is success. */
  private int serve(String parcel) {
    boolean piped = parcel.equals("-");
    AtomicBoolean told = new AtomicBoolean();
    BooleanSupplier signalled = Interruption.watch(() -> {});
    BooleanSupplier stopped =
        () ->
            signalled.getAsBoolean()
                || (piped ? told.get() : Files.exists(Path.of(WorkerFiles.STOP_FILE)));
    try (WorkerFiles files =
        new WorkerFiles(
            piped ? listen(told) : UserFiles.text(Path.of(parcel)),
            options.scratch(),
            System.getenv())) {
      Runner runner =
          new Runner(
              files.environment(),
              ChildMain.class,
              Stress::search,
              new ProgressPrinter(command.getErr(), false),
              stopped);
      RunFolder folder = runner.runShard(runner.resolve(files.draft()), terms);
      if (piped) {
        files.print(folder, command.getOut());
      } else {
        files.pack(folder, Path.of(WorkerFiles.RESULTS_FILE));
        Clock.SYSTEM.after(COLLECTION_TIME).await(signalled);
      }
    }
    return ExitCode.PASS;
  }

  private static String listen(AtomicBoolean told) {
    // As a signal does, the exit allows a bounded time to drain and tidy up.
    return ControlInput.listen(
        System.in, Clock.SYSTEM, () -> told.set(true), () -> System.exit(ExitCode.UNKNOWN));
  }
}
