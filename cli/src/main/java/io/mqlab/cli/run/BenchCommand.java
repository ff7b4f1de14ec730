package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import io.mqlab.study.series.SeriesPlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    description =
        "Measure throughput and latency under open-loop load, and account for every message.",
    modelTransformer = ScenarioOptions.class,
    footer = {
      "%nExamples:",
      "  mqlab bench kafka --rate max --size 100B",
      "  mqlab bench kafka --fault kill-leader --rate 1k",
      "  mqlab bench kafka --rate max --vary producer.linger.ms=0,5,20",
      "  mqlab bench kafka://localhost:9092 --rate 10k --slo 'p99<50ms'",
      "  mqlab bench kafka://broker:9092 --rate 300k --workers load1,load2,load3"
    })
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class BenchCommand extends ScenarioCommand {
  @Parameters(paramLabel = "TARGET", description = TARGET_HELP)
  private String target;

  @Mixin private WorkerOptions workers;

  @Override
  Optional<WorkerOptions> workerOptions() {
    return Optional.of(workers);
  }

  @Override
  List<SeriesPlan.Source> sources(Consumer<String> notes) {
    return only(on(Mode.BENCH, target));
  }
}
