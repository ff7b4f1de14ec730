package io.mqlab.cli.study;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scope;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.Interruption;
import io.mqlab.cli.command.ListenOption;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.cli.output.Terminal;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.engine.PlugIns;
import io.mqlab.report.doctor.WatchEventView;
import io.mqlab.report.metrics.MetricsServer;
import io.mqlab.report.metrics.WatchMetrics;
import io.mqlab.result.study.WatchEvent;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.settings.BrokerFiles;
import io.mqlab.study.doctor.ClientFileCheck;
import io.mqlab.study.doctor.DoctorRun;
import io.mqlab.study.doctor.DoctorWatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description =
        "Watch a running cluster, or read a client's or a broker's files, and say what is wrong. It"
            + " joins no group, commits no offset and creates nothing.",
    footer = {
      "%nExamples:",
      "  mqlab doctor kafka://localhost:9092",
      "  mqlab doctor kafka://k1:9093 --config client.properties --jmx k1:9999 --fail-on warning",
      "  mqlab doctor kafka://localhost:9092 --watch --listen 127.0.0.1:9464",
      "  mqlab doctor --broker-config server.properties",
      "  mqlab doctor --client-config consumer.properties --processing-time 800ms"
    })
public final class DoctorCommand extends ResultCommand {
  private static final List<Option> CONNECTION =
      List.of(
          Option.CONFIG, Option.JAAS_FILE, Option.CLIENT_JAR, Option.JMX, Option.MANAGEMENT_URL);
  private static final int HELP_COLUMNS = 100;
  private static final Duration USUAL_WATCH = Duration.ofSeconds(10);
  private static final Duration LONGEST_WATCH = Duration.ofHours(1);

  @Parameters(paramLabel = "URL", arity = "0..1", description = "A running cluster.")
  private @Nullable String url;

  @CommandLine.Option(names = "--rules", description = "List the rules, with their thresholds.")
  private boolean rules;

  @CommandLine.Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "How long to watch, or with --watch each round, from 1s to 1h. Default: 10s.")
  private @Nullable String duration;

  @CommandLine.Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      description = "Exit 1 on a finding this bad: info, warning, critical (default) or never.")
  private String failOn = "critical";

  @CommandLine.Option(
      names = "--client-config",
      paramLabel = "FILE",
      description =
          "Check an application's settings, in any format of --config. It needs no cluster.")
  private List<Path> clientFiles = new ArrayList<>();

  @CommandLine.Option(
      names = "--broker-config",
      paramLabel = "FILE",
      description = "Check the files that configure a cluster's brokers. It needs no cluster.")
  private List<Path> brokerFiles = new ArrayList<>();

  @CommandLine.Option(
      names = "--processing-time",
      paramLabel = "TIME",
      description = "How long the consumer of --client-config takes over each message.")
  private @Nullable String processingTime;

  @CommandLine.Option(names = "--show-keys", description = "Let findings quote message keys.")
  private boolean showKeys;

  @CommandLine.Option(
      names = "--watch",
      description = "Go on until stopped, and print findings as they come and go.")
  private boolean watch;

  @CommandLine.Mixin private ListenOption listen;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.withSettings(
        CONNECTION, Option.CONFIG_FORMAT, Option.PROFILE, Option.OUT);
  }

  @Override
  public Integer call() {
    if (rules) {
      require(
          spec.commandLine().getParseResult().matchedArgs().size() == 1,
          "--rules goes with nothing else.");
      printRules();
      return ExitCode.PASS;
    }
    ScenarioDraft flags = flags();
    DoctorRun.Request request =
        new DoctorRun.Request(
            cluster(flags),
            clients(flags),
            Optional.of(brokerFiles)
                .filter(it -> !it.isEmpty())
                .map(it -> BrokerFiles.read(it, Optional.empty())),
            duration == null
                ? USUAL_WATCH
                : Flags.duration("--duration", duration, LONGEST_WATCH, "1s to 1h"),
            showKeys,
            failOn(),
            outFolder());
    require(watch || !listen.given(), "--listen goes with --watch.");
    BooleanSupplier interrupted = Interruption.watch(() -> err().println("Stopping."));
    DoctorRun run = new DoctorRun(request, Clock.SYSTEM, interrupted);
    return publish(watch ? keepWatching(run, interrupted) : once(run, request));
  }

  private void printRules() {
    Stream<String> ofBrokers =
        PlugIns.all().stream().flatMap(it -> it.ability(Doctor.class).stream()).map(Doctor::rules);
    Stream.concat(Stream.of(Doctor.rulesBeside(Doctor.class)), ofBrokers)
        .collect(Collectors.joining("\n"))
        .lines()
        .map(
            it ->
                it.startsWith(" ")
                    ? "  " + WordUtils.wrap(it.strip(), HELP_COLUMNS - 6, "\n      ", false)
                    : it)
        .forEach(out()::println);
  }

  private RunFolder once(DoctorRun run, DoctorRun.Request request) {
    if (request.cluster().isEmpty()) {
      return run.perform();
    }
    try (ProgressPrinter progress = ProgressPrinter.start(err())) {
      progress.phase("Watching the cluster", request.duration());
      return run.perform();
    }
  }

  private RunFolder keepWatching(DoctorRun run, BooleanSupplier interrupted) {
    WatchMetrics metrics = new WatchMetrics();
    Consumer<WatchEvent> print =
        event ->
            out()
                .println(
                    json
                        ? Json.line(event)
                        : Terminal.text().of(WatchEventView.of(event)).stripTrailing());
    try (MetricsServer unused = listen.serve(metrics, err())) {
      err().println("Watching until Ctrl-C.");
      var listeners = new DoctorWatch.Listeners(print, metrics::gauges, metrics::state);
      return new DoctorWatch(run, Clock.SYSTEM, interrupted, listeners).perform();
    }
  }

  private Optional<ResolvedScenario> cluster(ScenarioDraft flags) {
    if (url == null) {
      require(
          !clientFiles.isEmpty() || !brokerFiles.isEmpty(),
          "give the URL of a running cluster, --client-config FILE or --broker-config FILE. See"
              + " 'mqlab doctor --help'.");
      if (duration != null
          || showKeys
          || watch
          || !flags.settings().isEmpty()
          || CONNECTION.stream().anyMatch(flags::has)) {
        throw new BadInputException(
            "without a cluster's URL, the options are --client-config, --broker-config,"
                + " --config-format, --profile, --processing-time, --fail-on, --out and --json.");
      }
      return Optional.empty();
    }

    boolean forClientFiles = !flags.has(Option.CONFIG) && !clientFiles.isEmpty();
    ResolvedScenario resolved =
        Resolver.resolve(
            ScenarioCommand.on(Mode.BENCH, url)
                .overriddenBy(
                    forClientFiles ? flags.without(Option.CONFIG_FORMAT, Option.PROFILE) : flags),
            System.getenv(),
            PlugIns::serving);
    require(
        !resolved.scenario().startsCluster(),
        "the doctor starts no cluster. Give the URL of a running one: SCHEME://HOST:PORT.");
    require(
        resolved.scenario().settings().in(Scope.TOPIC).isEmpty(),
        "--set: the doctor creates and changes no topic or queue.");
    resolved.useClasses();
    return Optional.of(resolved);
  }

  private List<ClientFileCheck> clients(ScenarioDraft flags) {
    require(
        processingTime == null || !clientFiles.isEmpty(),
        "--processing-time goes with --client-config.");
    Optional<Duration> each =
        Optional.ofNullable(processingTime)
            .map(typed -> Flags.duration("--processing-time", typed));
    return clientFiles.stream()
        .flatMap(file -> ClientFileCheck.of(file, flags, System.getenv(), each).stream())
        .toList();
  }

  private Optional<Finding.Severity> failOn() {
    return switch (Names.normalize(failOn)) {
      case "never" -> Optional.empty();
      case "info", "warning", "critical" ->
          Optional.of(Names.parse(Finding.Severity.class, "severity", failOn));
      default ->
          throw Names.unknown("severity", failOn, List.of("info", "warning", "critical", "never"))
              .at("--fail-on");
    };
  }
}
