package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "bench",
    description =
        "Measure throughput and latency under open-loop load, and account for every message.",
    footer = {
      "%nExamples:",
      "  mqlab bench kafka --rate max --size 100B",
      "  mqlab bench kafka --fault kill-leader --rate 1k",
      "  mqlab bench kafka --rate max --vary producer.linger.ms=0,5,20",
      "  mqlab bench kafka://localhost:9092 --rate 10k --slo 'p99<50ms'",
      "  mqlab bench kafka://broker:9092 --rate 300k --workers load1,load2,load3"
    })
public final class BenchCommand extends TargetCommand {

  @Mixin private WorkerOptions workers;

  BenchCommand() {
    super(Mode.BENCH);
  }

  @Override
  Optional<WorkerOptions> workerOptions() {
    return Optional.of(workers);
  }
}
