package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import io.mqlab.study.series.SeriesPlan;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Run clients under faults, record every operation, and check for lost messages.",
    modelTransformer = ScenarioOptions.class,
    footer = {
      "%nExamples:",
      "  mqlab verify kafka",
      "  mqlab verify kafka --set producer.acks=1 --fault partition-leader",
      "  mqlab verify kafka --workload transactions",
      "  mqlab verify kafka --hosts n1,n2,n3,n4,n5",
      "  mqlab verify etcd --set client.serializable=true",
      "  mqlab verify kafka://localhost:9092 --fault external --duration 5m"
    })
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class VerifyCommand extends ScenarioCommand {
  @Parameters(paramLabel = "TARGET", description = TARGET_HELP)
  private String target;

  @Override
  List<SeriesPlan.Source> sources(Consumer<String> notes) {
    return only(on(Mode.VERIFY, target));
  }
}
