package io.mqlab.store.scenario;

import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.ClientReleases;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.ClientRelease;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Slo;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.Guarantee;
import io.mqlab.store.settings.ClientConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;

/** Gives a draft its defaults and its meaning, and refuses one that cannot be run as written. */
public final class Resolver {

  static final int MOST_PARTITIONS = 100_000;

  private final OptionReader reader;
  private final Map<String, String> environment;
  private final Mode mode;
  private final Target target;
  private final boolean verify;
  private final boolean started;
  private final FaultResolver faultOptions;

  private Resolver(ScenarioDraft draft, Map<String, String> environment) {
    this.reader = new OptionReader(draft, environment);
    this.environment = environment;
    this.mode =
        reader
            .optional(Option.MODE, Mode.class)
            .orElseThrow(() -> missing("'mode: bench' or 'mode: verify'"));
    this.target =
        reader
            .optional(Option.TARGET, Target::parse)
            .orElseThrow(() -> missing("a 'target': a broker's name, or a cluster's URL"));
    this.verify = mode == Mode.VERIFY;
    this.started = target instanceof Target.Started;
    this.faultOptions = new FaultResolver(reader, verify, started);
  }

  /** Finds the plug-in for a target, among the built-in ones and those in the jar, if any. */
  @FunctionalInterface
  public interface BrokerLookup {
    Broker serving(Target target, Optional<Path> jar);
  }

  /** Resolves a draft. The plug-in for its target supplies what depends on the broker. */
  public static ResolvedScenario resolve(
      ScenarioDraft draft, Map<String, String> environment, BrokerLookup brokers) {
    return new Resolver(draft, environment).resolve(brokers);
  }

  /** The path that a flag names, for a command that may have no scenario. */
  public static Path path(OptionValue typed, Map<String, String> environment) {
    return typed.parse(environment, OptionReader::path);
  }

  private ResolvedScenario resolve(BrokerLookup brokers) {
    reader.refuseConflicts();
    if (!started) {
      reader.refuse(
          Option.Trait.STARTED_ONLY, "this describes a cluster to start, but the target is a URL.");
    }
    Optional<Path> jar = reader.absolutePath(Option.PLUGIN);
    Broker broker =
        reader
            .optional(
                jar.isPresent() ? Option.PLUGIN : Option.TARGET,
                unused -> brokers.serving(target, jar))
            .orElseThrow();
    AppResolver appOptions = new AppResolver(reader, broker, mode);
    Optional<App> app = appOptions.resolve(started);
    Settings brokerFiles = ClusterResolver.fromFiles(reader, broker, verify);
    WorkloadResolver workloads = new WorkloadResolver(reader, broker);
    Optional<Workload> workload = workloads.choose(mode, started);
    ClusterResolver clusterOptions = new ClusterResolver(reader, broker, verify, started);
    FaultPlan faults = faultOptions.resolve(clusterOptions.hosts(), app);
    appOptions.checkFaults(faults, faultOptions.source());
    OptionalInt replicas =
        reader.optional(Option.REPLICAS, Long.class).stream().mapToInt(Long::intValue).findFirst();
    ClusterSpec cluster = clusterOptions.resolve(faults, replicas);
    faultOptions.checkTimeline(faults, cluster);
    faultOptions.checkRequests(faults, cluster, broker);
    Topics topics;
    Load load;
    if (app.isPresent()) {
      topics = appOptions.topics(app.get(), replicas);
      load = appOptions.load(app.get());
    } else if (workload.isEmpty()) {
      // Consumers that compete for a queue's messages finish them in any order.
      boolean alone = broker.consumersSharePartitions() && guarantee(broker).forbidsReordering();
      reader.narrow(Option.CONSUMERS, verify ? 1 : 0, LoadResolver.mostClients(verify));
      int consumers = reader.count(Option.CONSUMERS, verify && !alone ? 2 : 1);
      topics = topics(broker.consumersSharePartitions() ? 1 : consumers, replicas);
      load = new LoadResolver(reader, mode, topics, cluster.zones()).resolve(consumers);
    } else {
      topics = workloads.topics(replicas);
      load = workloads.load(cluster);
    }
    Scenario typed =
        new Scenario(
            mode,
            reader.orDefault(
                Option.NAME,
                mode + "-" + broker.name() + (app.isPresent() ? "-app" : ""),
                String.class),
            target,
            workload.map(Workload::name).orElse(Workload.QUEUE),
            cluster,
            topics,
            load,
            app,
            workload.isEmpty() && app.isEmpty() ? client() : ClientKind.OFFICIAL,
            clientRelease(broker),
            faults,
            guarantee(broker),
            reader.list(Option.SLO, Slo.class),
            // An application may have to wait out the minute of a transaction that died with it.
            reader.orDefault(Option.DRAIN_TIMEOUT, app.isPresent() ? "90s" : "60s", Duration.class),
            reader.orDefault(Option.SEED, new Random().nextInt(1_000_000), Long.class),
            typedSettings(broker, cluster));
    Scenario scenario =
        appOptions.prepare(typed.withSettings(settings(broker, typed, brokerFiles)));
    faultOptions.checkTargets(scenario, broker);
    workload.ifPresentOrElse(
        it -> workloads.refuseIdleFaults(it, scenario, faultOptions.source()),
        () -> refuseUnmeasurable(scenario));
    reader.checkAll();
    Optional<Path> out = reader.optional(Option.OUT, OptionReader::path);
    List<Path> jars = reader.absolutePaths(Option.CLIENT_JAR);
    ClassLoader classes = UserJars.loader(jars, broker.getClass().getClassLoader());

    return new ResolvedScenario(
        scenario, broker, classes, workload, reader, out, Secrets.in(scenario));
  }

  private Guarantee guarantee(Broker broker) {
    return broker.hasQueues()
        ? reader.orDefault(Option.GUARANTEE, Guarantee.class)
        : Guarantee.AT_LEAST_ONCE;
  }

  private Optional<ClientRelease> clientRelease(Broker broker) {
    if (reader.has(Option.CLIENT_VERSION) && broker.ability(ClientReleases.class).isEmpty()) {
      throw reader.problem(
          Option.CLIENT_VERSION, "the plug-in " + broker.name() + " runs only its own client.");
    }
    if (reader.has(Option.CLIENT_VERSION) && reader.has(Option.CLIENT_JAR)) {
      throw reader.problem(Option.CLIENT_VERSION, "this cannot go with --client-jar.");
    }
    return reader.optional(Option.CLIENT_VERSION, it -> new ClientRelease(it.strip(), List.of()));
  }

  private ClientKind client() {
    ClientKind client = reader.orDefault(Option.CLIENT, ClientKind.class);
    if (client == ClientKind.WIRE && verify) {
      throw reader.problem(
          Option.CLIENT,
          "verify tests what applications see, so it uses the official client. Use bench, which"
              + " also takes --fault.");
    }
    return client;
  }

  private Topics topics(int consumers, OptionalInt replicas) {
    Optional<String> existing = reader.optional(Option.TOPIC, String.class);
    boolean othersMayRead = reader.get(Option.ALLOW_OTHER_CONSUMERS, Boolean.class);
    if (othersMayRead && existing.isEmpty()) {
      throw reader.problem(Option.ALLOW_OTHER_CONSUMERS, "this goes with --topic.");
    }
    if (existing.isPresent()) {
      if (started) {
        throw reader.problem(
            Option.TOPIC, "a cluster that mqlab starts has no topics yet. Give a cluster's URL.");
      }
      return new Topics.Existing(existing.get(), othersMayRead);
    }
    int count = reader.count(Option.TOPICS);
    int partitions = reader.count(Option.PARTITIONS, verify ? 1 : Math.max(1, consumers));
    if ((long) count * partitions > MOST_PARTITIONS) {
      throw reader.problem(
          Option.PARTITIONS,
          "the topics may have " + Words.count(MOST_PARTITIONS) + " partitions in all.");
    }
    // The default for replicas is not saved: it must follow the cluster if the run is moved.
    return new Topics.Created(count, partitions, replicas);
  }

  /** The user's files, and over them what was typed. */
  private Settings settings(Broker broker, Scenario typed, Settings brokerFiles) {
    Settings files =
        ClientConfig.forRun(reader, environment, broker.ability(ClientFormats.class), typed);
    Settings all =
        Secrets.hiddenInFiles(
            DurabilityResolver.over(brokerFiles.overriddenBy(files), reader, broker, typed)
                .overriddenBy(typed.settings()));
    ClientConfig.requireHonoured(all);
    return all;
  }

  private Settings typedSettings(Broker broker, ClusterSpec cluster) {
    List<Setting> settings = new ArrayList<>();
    for (Map.Entry<String, OptionValue> typed : reader.completed().settings().entrySet()) {
      String name = typed.getKey();
      OptionValue value = typed.getValue();
      String[] parts = name.split("\\.", 2);
      String node = ScenarioDraft.isNode(parts[0]) ? parts[0] : null;
      Scope scope = node == null ? Scope.parse(parts[0]) : Scope.BROKER;
      if (scope == Scope.BROKER && !started) {
        throw value.problem(name + ": mqlab does not change the brokers of your cluster.");
      }
      if (node != null && !broker.takesNodeSettings()) {
        throw value.problem(
            "%s: the plug-in %s cannot give a setting to one node. broker.%s is for all."
                .formatted(name, broker.name(), parts[1]));
      }
      if (node != null && !cluster.nodeNames().contains(node)) {
        throw value.problem(
            "%s: there is no node %s. The cluster has %s."
                .formatted(name, node, Words.list(cluster.nodeNames())));
      }
      if (scope == Scope.TOPIC && reader.has(Option.TOPIC)) {
        throw value.problem(name + ": mqlab does not change an existing topic.");
      }
      settings.add(
          new Setting(scope, parts[1], value.expand(environment), value.place(), false, node));
    }
    return new Settings(settings);
  }

  private void refuseUnmeasurable(Scenario scenario) {
    Load load = scenario.load();
    for (Slo slo : scenario.slos()) {
      if (load.producers() == 0) {
        throw reader.problem(Option.SLO, "a run with no producers measures no latency.");
      }
      if (!slo.publish() && load.consumers() == 0) {
        throw reader.problem(
            Option.SLO,
            "end-to-end latency needs consumers. Did you mean publish." + slo.text() + "?");
      }
    }
    if (load.producers() == 0 && scenario.faults().any()) {
      throw reader.problem(
          faultOptions.source(), "faults are judged by what is sent, so they need producers.");
    }
    if (scenario.faults().any() && (mode == Mode.STRESS || load.backlogBytes().isPresent())) {
      throw reader.problem(
          faultOptions.source(),
          "a fault would be mistaken for the limit of the system. Inject it in a run of its own.");
    }
    for (FaultKind kind : scenario.faults().kinds()) {
      if (kind.needs(FaultKind.Need.KILL_CONSUMER) && load.consumers() == 0) {
        throw reader.problem(faultOptions.source(), kind + " needs consumers.");
      }
      if (kind.needs(FaultKind.Need.KILL_PRODUCER) && scenario.client() == ClientKind.WIRE) {
        throw reader.problem(faultOptions.source(), kind + " needs the official client.");
      }
    }
    boolean accounted = load.consumers() > 0 && (load.producers() > 0 || !reader.has(Option.TOPIC));
    if (scenario.guarantee() != Guarantee.AT_LEAST_ONCE && !accounted) {
      throw reader.problem(Option.GUARANTEE, "checking it needs both producers and consumers.");
    }
  }

  private static BadInputException missing(String what) {
    return new BadInputException("the scenario needs " + what + ".");
  }
}
