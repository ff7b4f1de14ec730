package io.mqlab.cli.up;

import io.mqlab.api.Clock;
import io.mqlab.cli.ChildMain;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.Interruption;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.engine.cluster.ClientAccess;
import io.mqlab.engine.run.Runner;
import io.mqlab.engine.up.HeldCluster;
import io.mqlab.engine.up.UpRequest;
import io.mqlab.lab.ForegroundCommand;
import io.mqlab.lab.control.ControlFolder;
import io.mqlab.result.run.UpResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.study.stress.Stress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "up",
    customSynopsis = "mqlab up TARGET [OPTIONS] [-- CMD...]",
    description =
        "Start a cluster for your own clients, and hold it until Ctrl-C or the command's end.",
    footer = {
      "%nThe defaults are those of verify. 'mqlab fault' injects faults while it is up.",
      "%nExamples:",
      "  mqlab up kafka --port 9092",
      "  mqlab up rabbitmq --topic orders",
      "  mqlab up kafka --zones 3 --zone-delay 15ms -- ./mvnw test"
    })
public final class UpCommand extends ResultCommand {
  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description = "kafka, rabbitmq, rocketmq or etcd.")
  private String target;

  @Parameters(
      index = "1..*",
      paramLabel = "CMD",
      description =
          "A command to run with the addresses in its environment. mqlab exits with its code.")
  private List<String> command = new ArrayList<>();

  @CommandLine.Option(
      names = "--port",
      paramLabel = "N",
      description = "The port of the first address. Default: any free one.")
  private @Nullable String port;

  @CommandLine.Option(
      names = "--topic",
      paramLabel = "NAME[,NAME]",
      description = "Topics or queues to create first.")
  private List<String> topics = new ArrayList<>();

  /** The line of {@code --json}. Where a command gets the login, this lacks it. */
  private record Ready(
      String target,
      String bootstrap,
      @Nullable String url,
      String lab,
      long pid,
      String folder,
      @Nullable Map<String, String> environment) {}

  @Override
  protected ScenarioOptions options() {
    List<Option> idle =
        ScenarioOptions.BUT_MODE_AND_TARGET.options().stream()
            .filter(it -> it != Option.TOPIC && !UpRequest.OPTIONS.contains(it))
            .toList();
    return new ScenarioOptions(UpRequest.OPTIONS, true, idle);
  }

  @Override
  public Integer call() {
    checkCommand();
    OptionalInt fixed =
        port == null ? OptionalInt.empty() : OptionalInt.of(Flags.count("--port", port, 65_535));
    UpResult result;
    RunFolder folder;
    // Never live: the terminal may be the command's.
    try (ProgressPrinter progress = new ProgressPrinter(err(), false, Clock.SYSTEM)) {
      BooleanSupplier signalled = Interruption.watch(() -> progress.note("Stopping the cluster"));
      Runner runner =
          new Runner(System.getenv(), ChildMain.class, Stress::search, progress, signalled);
      UpRequest request =
          UpRequest.of(target, flags().without(Option.TOPIC), fixed, topicNames(), runner);
      try (HeldCluster cluster = HeldCluster.start(request, System.getenv(), progress, signalled)) {
        folder = cluster.folder();
        announce(request.resolved().broker().name(), cluster);
        result = cluster.finish(hold(cluster, signalled));
      }
    }
    if (json || !command.isEmpty()) {
      publishAside(folder);
    } else {
      publish(folder);
    }
    // Holding a cluster is all that was asked, so the want of a verdict is no failure.
    return Objects.requireNonNullElse(
        result.commandExitCode(),
        result.findings().isEmpty() ? ExitCode.PASS : ExitCode.of(result));
  }

  /** Returns the command's exit code, if there is a command. */
  private OptionalInt hold(HeldCluster cluster, BooleanSupplier signalled) {
    if (command.isEmpty()) {
      cluster.holdUntil(signalled);
      return OptionalInt.empty();
    }
    ForegroundCommand running =
        ForegroundCommand.start(
            command.stream().map(cluster.access()::fillIn).toList(),
            cluster.access().environment());
    try (running) {
      cluster.holdUntil(() -> running.ended() || signalled.getAsBoolean());
    }
    return OptionalInt.of(running.exitCode());
  }

  private void announce(String broker, HeldCluster cluster) {
    ClientAccess access = cluster.access();
    boolean alone = command.isEmpty();
    if (json) {
      Ready ready =
          new Ready(
              broker,
              access.bootstrap(),
              alone ? access.url() : null,
              Objects.requireNonNull(access.environment().get(ControlFolder.VARIABLE)),
              ProcessHandle.current().pid(),
              cluster.folder().path().toAbsolutePath().toString(),
              alone ? access.environment() : null);
      (alone ? out() : err()).println(Json.line(ready));
    } else if (alone) {
      access.environment().forEach((name, value) -> out().println(name + "=" + value));
    }
    err()
        .println(
            "%s is up at %s. %s"
                .formatted(
                    broker,
                    access.bootstrap(),
                    alone
                        ? "Try: mqlab fault 'kill n1'. Ctrl-C stops it."
                        : "Running the command."));
  }

  private void checkCommand() {
    List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
    int dashes = typed.indexOf("--");
    Flags.require(
        command.equals(dashes < 0 ? List.of() : typed.subList(dashes + 1, typed.size())),
        "give one target, and then any command after '--': mqlab up kafka -- ./mvnw test");
    Flags.require(dashes < 0 || !command.isEmpty(), "no command follows '--'.");
    command.stream().findFirst().ifPresent(ForegroundCommand::check);
  }

  private List<String> topicNames() {
    List<String> names =
        topics.stream()
            .flatMap(it -> Stream.of(it.split(",", -1)))
            .map(String::strip)
            .distinct()
            .toList();
    Flags.require(!names.contains(""), "--topic: a name is empty.");
    return names;
  }
}
