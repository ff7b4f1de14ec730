package io.mqlab.cli.up;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.cli.command.BaseCommand;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.engine.up.UpRequest;
import io.mqlab.lab.control.ControlClient;
import io.mqlab.lab.control.ControlFolder;
import io.mqlab.lab.control.FaultRequest;
import io.mqlab.lab.fault.FaultOption;
import io.mqlab.lab.fault.Faults;
import io.mqlab.lab.fault.LinkDelay;
import io.mqlab.lab.fault.RequestFault;
import io.mqlab.lab.fault.SlowLink;
import io.mqlab.report.PlainText;
import io.mqlab.store.scenario.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "fault",
    description = "Inject or heal a fault on the cluster that 'mqlab up' holds.",
    footer = {
      "%nIt returns once the fault is in force, or after 'heal' once the cluster is whole. The"
          + " cluster is the one that MQLAB_LAB names, or the only one that you have up. 'mqlab"
          + " verify --help' lists the faults.",
      "%nExamples:",
      "  mqlab fault 'kill n2'",
      "  mqlab fault kill-leader until failover --topic orders",
      "  mqlab fault 'delay the leader for 10s' --delay 400ms",
      "  mqlab fault heal"
    })
public final class FaultCommand extends BaseCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "STEP",
      arity = "1..*",
      description = "A step of a timeline, which needs no time. Commas part several.")
  private List<String> words = new ArrayList<>();

  @CommandLine.Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "The topic or queue whose leader is meant. Default: the first that was made.")
  private @Nullable String topic;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.of(UpRequest.FAULT_OPTIONS.toArray(Option[]::new));
  }

  @Override
  public Integer call() {
    Flags.require(topic == null || !topic.isBlank(), "--topic: the name is empty.");
    FaultRequest request =
        new FaultRequest(
            String.join(" ", words), Optional.ofNullable(topic), UpRequest.faultOptions(flags()));
    List<String> faults = request.parse().stream().flatMap(step -> step.fault().stream()).toList();
    for (FaultOption<?> option :
        List.of(LinkDelay.DELAY, SlowLink.BANDWIDTH, RequestFault.REQUEST)) {
      List<String> readers = Faults.reading(option).stream().map(FaultKind::name).toList();
      Flags.require(
          !request.options().containsKey(option.key()) || !Collections.disjoint(faults, readers),
          "--%s: it takes effect only with the fault %s."
              .formatted(option.key(), Words.list(readers)));
    }
    Path socket = ControlFolder.of(System.getenv()).find(System.getenv());
    ControlClient.send(request, socket, text -> out().println(PlainText.line(text)));
    return ExitCode.PASS;
  }
}
