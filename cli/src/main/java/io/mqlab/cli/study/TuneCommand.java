package io.mqlab.cli.study;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.tune.Tuner;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "tune",
    description =
        "Search for better client settings by measuring. Durability stays as given. Latency, --slo"
            + " and bytes are taken at --rate; by default, a quarter of what the starting settings"
            + " deliver.",
    footer = {
      "%nExamples:",
      "  mqlab tune kafka --content json",
      "  mqlab tune kafka://localhost:9092 --payload-file events.jsonl --goal bytes --slo"
          + " 'p99<50ms'",
      "  mqlab tune rabbitmq --set consumer.prefetch=1 --budget 3m"
    })
public final class TuneCommand extends ResultCommand {

  @Parameters(paramLabel = "TARGET", description = ScenarioCommand.TARGET_HELP)
  private String target;

  @CommandLine.Option(
      names = "--goal",
      paramLabel = "GOAL",
      description = "throughput (default), latency, or bytes on the wire.")
  private String goal = "throughput";

  @CommandLine.Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "The time to search and confirm; verify comes after it. Default: 5m.")
  private String budget = "5m";

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.BUT_MODE_AND_TARGET;
  }

  @Override
  public Integer call() {
    TuneResult.Goal wanted = Names.parse(TuneResult.Goal.class, "goal", goal);
    Duration time = Flags.budget(budget);
    ScenarioDraft start = ScenarioCommand.on(Mode.BENCH, target).overriddenBy(flags());
    RunFolder folder;
    try (RunContext context = RunContext.open(err())) {
      ResolvedScenario resolved = context.runner().resolve(start);
      context.runner().validate(resolved);
      Tuner.check(start, resolved, time);
      context.runner().install(resolved);
      StudyRunner study = context.study(resolved.out(), "tune");
      folder = study.folder();
      folder.writeResult(new Tuner(study, start.without(Option.OUT), wanted, time).run());
    }
    return publish(folder);
  }
}
