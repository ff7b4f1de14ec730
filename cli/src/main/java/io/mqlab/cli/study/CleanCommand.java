package io.mqlab.cli.study;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Target;
import io.mqlab.cli.command.BaseCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.engine.PlugIns;
import io.mqlab.lab.remote.HostCleanup;
import io.mqlab.report.PlainText;
import io.mqlab.store.scenario.HostsResolver;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.study.clean.Cleanup;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "clean",
    description =
        "Remove whatever a dead run left on your cluster, or on your hosts. Live runs are left"
            + " alone.",
    footer = {
      "%nExamples:",
      "  mqlab clean kafka://localhost:9092 --dry-run",
      "  mqlab clean amqp://localhost --management-url http://localhost:15672",
      "  mqlab clean --hosts n1,n2,n3,n4,n5",
      "  mqlab clean --hosts n1,n2,n3 --uploads"
    })
public final class CleanCommand extends BaseCommand implements Callable<Integer> {
  private static final List<Option> OF_HOSTS =
      List.of(Option.HOSTS, Option.HOSTS_FILE, Option.SSH_CONFIG);
  private static final List<Option> OF_A_CLUSTER = List.of(Option.CONFIG, Option.MANAGEMENT_URL);

  @Parameters(paramLabel = "URL", arity = "0..1", description = "A running cluster.")
  private @Nullable String url;

  @CommandLine.Option(
      names = "--dry-run",
      description = "Only list what would be removed from the cluster.")
  private boolean dryRun;

  @CommandLine.Option(
      names = "--run",
      paramLabel = "ID",
      split = ",",
      description =
          "Remove just this run, which you know to have ended. One that shows life is still left.")
  private List<String> runs = new ArrayList<>();

  @CommandLine.Option(
      names = "--uploads",
      description = "Also remove the programs that the hosts keep for later runs.")
  private boolean uploads;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.withSettings(OF_A_CLUSTER, OF_HOSTS.toArray(Option[]::new));
  }

  @Override
  public Integer call() {
    ScenarioDraft flags = flags();
    boolean complete = url == null ? cleanHosts(flags) : cleanCluster(url, flags);
    return complete ? ExitCode.PASS : ExitCode.CANNOT_RUN;
  }

  private boolean cleanHosts(ScenarioDraft flags) {
    Hosts hosts = HostsResolver.resolve(flags, System.getenv());
    require(
        hosts.any(),
        "give a cluster's URL, or say which hosts to clean, with --hosts or --hosts-file.");
    if (dryRun
        || !runs.isEmpty()
        || !flags.settings().isEmpty()
        || OF_A_CLUSTER.stream().anyMatch(flags::has)) {
      throw new BadInputException(
          "--dry-run, --run, --config, --set and --management-url go with a cluster's URL, and not"
              + " with hosts.");
    }
    List<HostCleanup.Step> steps = HostCleanup.clean(hosts, uploads);
    steps.forEach(step -> out().println(PlainText.line(step.host() + ": " + step.text())));
    return steps.stream().noneMatch(HostCleanup.Step::failed);
  }

  private boolean cleanCluster(String typed, ScenarioDraft flags) {
    require(
        !uploads && OF_HOSTS.stream().noneMatch(flags::has),
        "clean a cluster's URL and its hosts with a command each.");
    Set<String> named = runs.stream().map(CleanCommand::runName).collect(Collectors.toSet());
    ResolvedScenario resolved =
        Resolver.resolve(
            ScenarioCommand.on(Mode.BENCH, typed).overriddenBy(flags),
            System.getenv(),
            PlugIns::serving);
    Scenario scenario = resolved.scenario();
    if (!(scenario.target() instanceof Target.Running target)) {
      throw new BadInputException(
          "a cluster that mqlab starts goes with its run. Give the URL of a running one:"
              + " SCHEME://HOST:PORT.");
    }
    require(
        scenario.settings().in(Scope.TOPIC).isEmpty(),
        "--set: clean creates and changes no topic or queue.");
    Secrets secrets = resolved.secrets();
    Broker broker = resolved.broker();
    Consumer<String> print = line -> out().println(plain(secrets.scrub(line)));
    return Secrets.hiding(
        secrets::scrub,
        () -> {
          broker.validate(scenario);
          Cleaner.Factory cleaners =
              broker
                  .ability(Cleaner.Factory.class)
                  .orElseThrow(
                      () -> new BadInputException("mqlab cannot clean " + broker.name() + "."));
          try (Cleaner cluster = cleaners.open(scenario, target)) {
            return new Cleanup(cluster, named, dryRun, Clock.SYSTEM, print).perform();
          }
        });
  }

  /** An error may quote the broker. */
  private static String plain(String line) {
    return (line.startsWith("  ") ? "  " : "") + PlainText.line(line.strip());
  }

  private static String runName(String typed) {
    String name = "mqlab-" + typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^mqlab-", "");
    return RunNames.runOf(name, "")
        .orElseThrow(
            () ->
                new BadInputException(
                    "--run takes a run's name as clean prints it: mqlab- and 16 hex digits."));
  }
}
