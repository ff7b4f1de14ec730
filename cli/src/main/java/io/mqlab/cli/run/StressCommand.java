package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import picocli.CommandLine.Command;

@Command(
    name = "stress",
    description = {
      "Find the highest rate that holds --slo with no growing backlog, and see what happens beyond"
          + " it.",
      "--rate is the first step's (default 1k), and --duration the length of a short step (default"
          + " 5s)."
    },
    footer = {
      "%nExamples:",
      "  mqlab stress kafka --slo 'p99<100ms'",
      "  mqlab stress kafka://localhost:9092 --partitions 6 --consumers 3 --jmx localhost:9999"
    })
public final class StressCommand extends TargetCommand {

  StressCommand() {
    super(Mode.STRESS);
  }
}
