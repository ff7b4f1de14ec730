package io.mqlab.cli;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.engine.Runner;
import io.mqlab.engine.shard.ShardRules;
import io.mqlab.engine.shard.Terms;
import io.mqlab.engine.workers.Courier;
import io.mqlab.engine.workers.Errand;
import io.mqlab.engine.workers.Fleet;
import io.mqlab.engine.workers.Launcher;
import io.mqlab.engine.workers.Tether;
import io.mqlab.store.UserFiles;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Draft;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.Portable;
import io.mqlab.store.scenario.Resolved;
import io.mqlab.store.scenario.Resolver;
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
record SharedRun(WorkerOptions options, Terms terms, CommandLine command) {
  private static final Duration COLLECTION_TIME = Duration.ofMinutes(10);

  /** Returns the exit code. */
  int perform(Supplier<Draft> scenario, boolean dryRun, boolean json) {
    if (options.parcel().isPresent()) {
      return serve(options.parcel().get());
    }
    Draft given = scenario.get();
    Optional<Launcher> launcher =
        options.launcher(
            given.get(Option.SSH_CONFIG).map(it -> Resolver.path(it, System.getenv())));
    Draft draft =
        ShardRules.withDefaults(
            given.without(Option.SSH_CONFIG), terms.shard().count(), terms.runId());
    RunFolder folder;
    try (Studio studio = new Studio(command)) {
      Resolved resolved = studio.runner.resolve(draft);
      ShardRules.check(resolved, terms.shard().count());
      studio.runner.validate(resolved);
      Supplier<Errand> errand =
          () -> new Errand(resolved, Portable.of(resolved, System.getenv()), terms);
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
              ? new Fleet(errand.get(), studio.progress, studio.interrupted).run(launcher.get())
              : studio.runner.runShard(resolved, terms);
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
                || (piped ? told.get() : Files.exists(Path.of(Courier.STOP_FILE)));
    try (Courier courier =
        new Courier(
            piped ? listen(told) : UserFiles.text(Path.of(parcel)),
            options.scratch(),
            System.getenv())) {
      Runner runner =
          new Runner(
              courier.environment(),
              ChildMain.class,
              Stress::search,
              new ProgressPrinter(command.getErr(), false),
              stopped);
      RunFolder folder = runner.runShard(runner.resolve(courier.draft()), terms);
      if (piped) {
        courier.print(folder, command.getOut());
      } else {
        courier.pack(folder, Path.of(Courier.RESULTS_FILE));
        Clock.SYSTEM.after(COLLECTION_TIME).await(signalled);
      }
    }
    return ExitCode.PASS;
  }

  private static String listen(AtomicBoolean told) {
    // As a signal does, the exit allows a bounded time to drain and tidy up.
    return Tether.listen(
        System.in, Clock.SYSTEM, () -> told.set(true), () -> System.exit(ExitCode.UNKNOWN));
  }
}
