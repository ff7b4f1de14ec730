package io.mqlab.cli.study;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.shrink.Shrinker;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "shrink",
    description =
        "Run a failed scenario with fewer and shorter faults, and write the smallest that still"
            + " fails.",
    footer = {"%nExamples:", "  mqlab shrink mqlab-runs/20270101-120000-verify-kafka --budget 15m"})
public final class ShrinkCommand extends ResultCommand {

  @Parameters(paramLabel = "RUN", description = "The folder of a run that failed under faults.")
  private Path run;

  @CommandLine.Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "How long to go on. Default: 10m.")
  private String budget = "10m";

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.of(Option.OUT, Option.ALLOW_FAULTS, Option.SSH_CONFIG);
  }

  @Override
  public Integer call() {
    RunFolder failed = new RunFolder(run);
    RunResult original = failed.readResult();
    ScenarioDraft draft = ScenarioFile.read(failed.scenario()).overriddenBy(flags());
    Deadline deadline = Clock.SYSTEM.after(Flags.budget(budget));
    RunFolder folder;
    try (RunContext context = RunContext.open(err(), deadline::passed, event -> {})) {
      Shrinker.check(original, context.runner().resolve(draft).scenario());
      StudyRunner study = context.study(outFolder(), "shrink");
      folder = study.folder();
      folder.writeResult(new Shrinker(study, draft, failed, deadline).run());
    }
    return publish(folder);
  }
}
