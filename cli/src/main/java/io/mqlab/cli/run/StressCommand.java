package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import io.mqlab.study.series.SeriesPlan;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "stress",
    description = {
      "Find the highest rate that holds --slo with no growing backlog, and see what happens beyond"
          + " it.",
      "--rate is the first step's (default 1k), and --duration the length of a short step (default"
          + " 5s)."
    },
    modelTransformer = ScenarioOptions.class,
    footer = {
      "%nExamples:",
      "  mqlab stress kafka --slo 'p99<100ms'",
      "  mqlab stress kafka://localhost:9092 --partitions 6 --consumers 3 --jmx localhost:9999"
    })
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class StressCommand extends ScenarioCommand {
  @Parameters(paramLabel = "TARGET", description = TARGET_HELP)
  private String target;

  @Override
  List<SeriesPlan.Source> sources(Consumer<String> notes) {
    return only(on(Mode.STRESS, target));
  }
}
