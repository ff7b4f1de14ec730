package io.mqlab.store.scenario;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.api.Address;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.api.scenario.Zones;
import io.mqlab.store.settings.BrokerFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Resolves the options that describe the cluster to start, or where the user's is. */
final class ClusterResolver {
  static final int MOST_NODES = ClusterReading.MOST_NODES;

  private final OptionReader reader;
  private final Broker broker;
  private final boolean verify;
  private final boolean started;
  private final HostsResolver hostOptions;
  private final Hosts hosts;

  /** It settles how many nodes the hosts make, since the usual faults depend on that. */
  ClusterResolver(OptionReader reader, Broker broker, boolean verify, boolean started) {
    this.reader = reader;
    this.broker = broker;
    this.verify = verify;
    this.started = started;
    this.hostOptions = new HostsResolver(reader);
    this.hosts = hostOptions.resolve(started);
    if (started && hosts.any()) {
      int room = hosts.all().size() - controllers() - broker.serviceNames().size();
      reader.setDefault(Option.NODES, Math.max(1, Math.min(MOST_NODES, room)));
    }
  }

  Hosts hosts() {
    return hosts;
  }

  ClusterSpec resolve(FaultPlan faults, OptionalInt replicas) {
    Timeouts timeouts = timeouts(reader, verify && started);
    return started ? toStart(faults, replicas, timeouts) : running(faults, timeouts);
  }

  /**
   * Fills in the options that the files of {@code --broker-config} settle, and returns the rest.
   */
  static Settings fromFiles(OptionReader reader, Broker broker, boolean verify) {
    List<Path> paths = reader.absolutePaths(Option.BROKER_CONFIG);
    if (paths.isEmpty()) {
      if (reader.has(Option.LIKE)) {
        throw reader.problem(
            Option.LIKE, "it chooses among the topics or queues of --broker-config.");
      }
      return new Settings(List.of());
    }
    BrokerFiles files = BrokerFiles.read(paths, Optional.of(broker));
    ClusterReading run =
        files.reading(
            reader.optional(Option.LIKE, files::named).orElseGet(files::leastSafe),
            new ClusterReading.Given(typed(reader), verify, timeouts(reader, verify)));
    for (Map.Entry<String, String> option : run.options().entrySet()) {
      String name = option.getKey();
      String place = "the " + name + " of --broker-config (--" + name + " overrides it)";
      reader.offer(
          Names.parse(Option.class, "option", name), new OptionValue(option.getValue(), place));
    }
    return files.settings(run);
  }

  private static Map<String, String> typed(OptionReader reader) {
    Map<String, String> typed = new HashMap<>();
    reader.completed().options().forEach((option, value) -> typed.put(option.key(), value.text()));
    reader.completed().settings().forEach((name, value) -> typed.put(name, value.text()));
    for (Option count : List.of(Option.NODES, Option.REPLICAS)) {
      reader.optional(count, Long.class).ifPresent(it -> typed.put(count.key(), it.toString()));
    }
    if (reader.has(Option.BROKER_HOME)) {
      typed.put(Option.BROKER_VERSION.key(), "");
    }
    if (reader.has(Option.HOSTS_FILE)) {
      typed.put(Option.HOSTS.key(), "");
    }
    return typed;
  }

  private static Timeouts timeouts(OptionReader reader, boolean shortened) {
    return reader.orDefault(
        Option.TIMEOUTS, shortened ? Timeouts.SHORT : Timeouts.STOCK, Timeouts.class);
  }

  private ClusterSpec running(FaultPlan faults, Timeouts timeouts) {
    requireNodes(faults.injected(), hosts.nodeNames().size());
    List<Address> jmx = reader.list(Option.JMX, Address.class);
    return new ClusterSpec(
        0,
        0,
        null,
        null,
        timeouts,
        null,
        false,
        jmx.stream().distinct().toList(),
        reader.optional(Option.MANAGEMENT_URL, String.class).orElse(null),
        hosts,
        Zones.NONE);
  }

  private ClusterSpec toStart(FaultPlan faults, OptionalInt replicas, Timeouts timeouts) {
    for (Option metrics : List.of(Option.JMX, Option.MANAGEMENT_URL)) {
      if (reader.has(metrics)) {
        throw reader.problem(
            metrics, "this is for a cluster's URL. mqlab reads the nodes that it starts directly.");
      }
    }
    int forFaults = faults.kinds().stream().mapToInt(FaultKind::usualNodes).max().orElse(1);
    int usual =
        Math.max(
            forFaults,
            Math.max(verify || reader.has(Option.DURABILITY) ? 3 : 1, replicas.orElse(1)));
    Zones zones = zones(faults);
    int nodes = reader.count(Option.NODES, Math.max(usual, zones.count()));
    if (zones.count() > nodes) {
      throw reader.problem(
          Option.ZONES, "there are more zones than the " + Words.count(nodes, "node") + ".");
    }
    int controllers = controllers();
    Hosts used = hostsFor(nodes, controllers);
    requireNodes(faults.kinds(), nodes + controllers);
    if (replicas.orElse(1) > nodes) {
      throw reader.problem(
          Option.REPLICAS, "there are more replicas than the " + Words.count(nodes, "node") + ".");
    }
    Optional<Path> home = reader.absolutePath(Option.BROKER_HOME);
    return new ClusterSpec(
        nodes,
        controllers,
        home.isPresent() ? null : version(),
        home.orElse(null),
        timeouts,
        dataDir().orElse(null),
        reader.get(Option.TLS, Boolean.class),
        List.of(),
        null,
        used,
        zones);
  }

  private Zones zones(FaultPlan faults) {
    Delay between = reader.get(Option.ZONE_DELAY, Delay.class);
    boolean needed = reader.has(Option.ZONE_DELAY) || faults.needs(FaultKind.Need.ZONES);
    if (needed) {
      reader.setDefault(
          Option.ZONES, Math.min(3, reader.optional(Option.NODES, Long.class).orElse(3L)));
    }
    int count = reader.optional(Option.ZONES, Long.class).orElse(0L).intValue();
    if (needed && count < 2) {
      throw reader.problem(
          Option.ZONES, "a fault on a zone, or a delay between zones, needs at least 2.");
    }
    return new Zones(count, between, reader.get(Option.CLIENT_DELAY, Delay.class));
  }

  private int controllers() {
    return broker.hasQueues() ? reader.count(Option.CONTROLLERS) : 0;
  }

  private void requireNodes(List<FaultKind> faults, int nodes) {
    for (FaultKind kind : faults) {
      if (nodes < kind.fewestNodes()) {
        boolean forWantOfHosts =
            hosts.any() && hosts.all().size() - broker.serviceNames().size() < kind.fewestNodes();
        throw reader.problem(
            started && !forWantOfHosts ? Option.NODES : hostOptions.source(),
            kind + " needs at least " + kind.fewestNodes() + " nodes.");
      }
    }
  }

  /** The first so many. Each node has one to itself, or a partition could not be exact. */
  private Hosts hostsFor(int nodes, int controllers) {
    if (!hosts.any()) {
      return hosts;
    }
    List<String> parts = new ArrayList<>(List.of(Words.count(nodes, "node")));
    if (controllers > 0) {
      parts.add(Words.count(controllers, "controller"));
    }
    broker.serviceNames().forEach(service -> parts.add("the service '" + service + "'"));
    int needed = nodes + controllers + broker.serviceNames().size();
    if (needed > hosts.all().size()) {
      throw reader.problem(
          hostOptions.source(), "it takes " + needed + " hosts to run " + Words.list(parts) + ".");
    }
    return new Hosts(hosts.all().subList(0, needed), 0, hosts.sshConfig(), hosts.service());
  }

  private Optional<Path> dataDir() {
    if (hosts.any()
        && reader.optional(Option.DATA_DIR, text -> !text.startsWith("/")).orElse(false)) {
      throw reader.problem(
          Option.DATA_DIR, "this is a folder on the hosts, so give its full path.");
    }
    return reader.absolutePath(Option.DATA_DIR);
  }

  private @Nullable String version() {
    return broker
        .defaultVersion()
        .map(usual -> reader.orDefault(Option.BROKER_VERSION, usual, String.class))
        .or(() -> reader.optional(Option.BROKER_VERSION, String.class))
        .orElse(null);
  }
}
