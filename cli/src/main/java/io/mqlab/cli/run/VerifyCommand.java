package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description = "Run clients under faults, record every operation, and check for lost messages.",
    footer = {
      "%nExamples:",
      "  mqlab verify kafka --app 'python3 billing.py' --app-reads orders --app-writes invoices",
      "  mqlab verify kafka",
      "  mqlab verify kafka --set producer.acks=1 --fault partition-leader",
      "  mqlab verify kafka --workload transactions",
      "  mqlab verify kafka --hosts n1,n2,n3,n4,n5",
      "  mqlab verify etcd --set client.serializable=true",
      "  mqlab verify kafka://localhost:9092 --fault external --duration 5m"
    })
public final class VerifyCommand extends TargetCommand {

  VerifyCommand() {
    super(Mode.VERIFY);
  }
}
