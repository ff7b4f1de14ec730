package io.mqlab.cli.study;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.Flags;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.run.ScenarioOptions;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.tune.Tuner;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "tune",
    description =
        "Search for better client settings by measuring. Durability stays as given. Latency, --slo"
            + " and bytes are taken at --rate; by default, a quarter of what the starting settings"
            + " deliver.",
    modelTransformer = ScenarioOptions.class,
    footer = {
      "%nExamples:",
      "  mqlab tune kafka --content json",
      "  mqlab tune kafka://localhost:9092 --payload-file events.jsonl --goal bytes --slo"
          + " 'p99<50ms'",
      "  mqlab tune rabbitmq --set consumer.prefetch=1 --budget 3m"
    })
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class TuneCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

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

  @CommandLine.Option(
      names = "--json",
      description = "Print tune.json, and nothing else, on standard output.")
  private boolean json;

  @Override
  public Integer call() {
    TuneResult.Goal wanted = Names.parse(TuneResult.Goal.class, "goal", goal);
    Duration time = Flags.budget(budget);
    ScenarioDraft start =
        ScenarioCommand.on(Mode.BENCH, target).overriddenBy(ScenarioOptions.given(spec));
    TuneResult result;
    RunFolder folder;
    try (StudyContext context = new StudyContext(spec.commandLine())) {
      ResolvedScenario resolved = context.runner.resolve(start);
      context.runner.validate(resolved);
      Tuner.check(start, resolved, time);
      context.runner.install(resolved);
      StudyRunner bench = context.workbench(resolved.out(), "tune");
      folder = bench.folder();
      result = new Tuner(bench, start.without(Option.OUT), wanted, time).run();
    }
    folder.writeResult(result);
    return ExitCode.of(Views.publish(result, folder, json, spec.commandLine()).verdict());
  }
}
