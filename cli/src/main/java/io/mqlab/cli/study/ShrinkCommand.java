package io.mqlab.cli.study;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.cli.Flags;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.cli.run.ScenarioOptions;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.shrink.Shrinker;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "shrink",
    modelTransformer = ShrinkCommand.Grants.class,
    description =
        "Run a failed scenario with fewer and shorter faults, and write the smallest that still"
            + " fails.",
    footer = {"%nExamples:", "  mqlab shrink mqlab-runs/20270101-120000-verify-kafka --budget 15m"})
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class ShrinkCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "The folder of a run that failed under faults.")
  private Path run;

  @CommandLine.Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "How long to go on. Default: 10m.")
  private String budget = "10m";

  @CommandLine.Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The folder for the result and the runs, new or empty. Default:"
              + " mqlab-runs/<time>-shrink.")
  private @Nullable String out;

  @CommandLine.Option(
      names = "--json",
      description = "Print shrink.json, and nothing else, on standard output.")
  private boolean json;

  @Override
  public Integer call() {
    RunFolder failed = new RunFolder(run);
    RunResult original = failed.readResult();
    ScenarioDraft draft =
        ScenarioFile.read(failed.scenario()).overriddenBy(ScenarioOptions.given(spec));
    Deadline deadline = Clock.SYSTEM.after(Flags.budget(budget));
    ShrinkResult result;
    RunFolder folder;
    try (StudyContext context = new StudyContext(spec.commandLine(), deadline::passed)) {
      Shrinker.check(original, context.runner.resolve(draft).scenario());
      StudyRunner bench = context.workbench(Flags.out(out), "shrink");
      folder = bench.folder();
      result = new Shrinker(bench, draft, original, deadline).run();
    }
    folder.writeResult(result);
    return ExitCode.of(Views.publish(result, folder, json, spec.commandLine()).verdict());
  }

  /** What a run's saved scenario never holds. */
  static final class Grants implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      return ScenarioOptions.addOnly(command, List.of(Option.ALLOW_FAULTS, Option.SSH_CONFIG));
    }
  }
}
