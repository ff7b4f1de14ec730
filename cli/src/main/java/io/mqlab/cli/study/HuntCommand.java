package io.mqlab.cli.study;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.lab.fault.Faults;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.hunt.Hunt;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "hunt",
    description =
        "Search for violations under settings that should be safe. Any option of verify narrows"
            + " the search. Exits with 1 if it finds one.",
    footer = {
      "%nExamples:",
      "  mqlab hunt kafka --budget 30m",
      "  mqlab hunt kafka --broker-version 3.9.2 --workload transactions --budget 12m",
      "  mqlab hunt rabbitmq --fault wipe-disk,partition-leader,lost-response"
    })
public final class HuntCommand extends ResultCommand {
  @Parameters(paramLabel = "TARGET", description = "A broker for mqlab to start.")
  private String target;

  @CommandLine.Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "How long to go on, shrinking included. Default: 30m.")
  private String budget = "30m";

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.BUT_MODE_AND_TARGET;
  }

  @Override
  public Integer call() {
    Duration time = Flags.budget(budget);
    Deadline deadline = Clock.SYSTEM.after(time);
    ScenarioDraft given = ScenarioCommand.on(Mode.VERIFY, target).overriddenBy(flags());
    RunFolder folder;
    try (RunContext context = RunContext.open(err(), deadline::passed, event -> {})) {
      context.progress().leaveOutIntervals();
      Hunt hunt = new Hunt(context.runner(), given, Faults.kinds(), time, deadline);
      StudyRunner study = context.study(outFolder(), "hunt-" + target);
      folder = study.folder();
      hunt.run(study);
    }
    return publish(folder);
  }
}
