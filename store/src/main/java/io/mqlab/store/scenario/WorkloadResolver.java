package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Workload;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/** Resolves the choice of workload, and the options of one that is not the queue. */
final class WorkloadResolver {
  static final int MOST_WORKERS = 200;

  private static final int USUAL_WORKERS = 6;
  // Every operation of a history is held in memory while it is checked.
  private static final long MOST_OPERATIONS = 1_000_000;

  private final OptionReader reader;
  private final Broker broker;

  WorkloadResolver(OptionReader reader, Broker broker) {
    this.reader = reader;
    this.broker = broker;
  }

  /** Empty for the queue. Otherwise the plug-in's defaults for the workload are filled in. */
  Optional<Workload> choose(Mode mode, boolean started) {
    Map<String, Optional<Workload>> offered = offered();
    String first = offered.keySet().iterator().next();
    String name =
        reader.optional(Option.WORKLOAD, typed -> among(offered.keySet(), typed)).orElse(first);
    Optional<Workload> workload = Objects.requireNonNull(offered.get(name));
    if (workload.isEmpty()) {
      if (reader.has(Option.CONCURRENCY)) {
        throw reader.problem(
            Option.CONCURRENCY, "the queue workload has --producers and --consumers instead.");
      }
      return workload;
    }
    reader.setDefault(Option.WORKLOAD, name);
    if (mode != Mode.VERIFY) {
      throw reader.problem(
          Option.MODE, mode + " sends messages. The workload " + name + " runs under verify.");
    }
    refuseIdleOptions(name);
    broker.defaults(name).forEach((key, value) -> offerDefault(key, value, started));
    return workload;
  }

  Topics topics(OptionalInt replicas) {
    reader.narrow(Option.PARTITIONS, 1, MOST_WORKERS);
    int partitions = broker.hasQueues() ? reader.count(Option.PARTITIONS, 1) : 1;
    return new Topics.Created(1, partitions, replicas);
  }

  /** Workers stand in the place of producers. */
  Load load(ClusterSpec cluster) {
    int usualWorkers = Math.max(USUAL_WORKERS, 2 * cluster.nodes());
    int workers = reader.count(Option.CONCURRENCY, usualWorkers);
    OptionalDouble rate =
        reader.orDefault(
            Option.RATE, LoadResolver.awaitedRate(workers, cluster.zones()), OptionalDouble.class);
    Duration duration = reader.orDefault(Option.DURATION, "10s", Duration.class);
    if (rate.orElse(0) * (double) duration.toMillis() / 1000 > MOST_OPERATIONS) {
      throw reader.problem(
          Option.RATE,
          "verify keeps a history of at most %s. Lower the rate or the duration."
              .formatted(Words.count(MOST_OPERATIONS, "operation")));
    }
    return new Load(
        Optional.of(duration),
        rate.isEmpty() ? OptionalLong.of(MOST_OPERATIONS) : OptionalLong.empty(),
        Duration.ZERO,
        rate,
        new Payload.Generated(1, 0),
        0,
        workers,
        0,
        1,
        OptionalLong.empty(),
        Duration.ZERO,
        1);
  }

  void refuseIdleFaults(Workload workload, Scenario scenario, Option source) {
    int workers = scenario.load().producers();
    Generator generator = workload.generator().apply(workers);
    for (FaultKind kind : scenario.faults().kinds()) {
      boolean producer = kind.needs(FaultKind.Need.KILL_PRODUCER);
      if (kind.killsClient()
          && IntStream.range(0, workers)
              .noneMatch(producer ? generator::writes : generator::reads)) {
        throw reader.problem(
            source,
            "the workload " + workload.name() + " has no client for " + kind + " to strike.");
      }
    }
  }

  private Map<String, Optional<Workload>> offered() {
    Map<String, Optional<Workload>> offered = new LinkedHashMap<>();
    if (broker.hasQueues()) {
      offered.put(Workload.QUEUE, Optional.empty());
    }
    for (Workload workload : broker.workloads()) {
      String name = workload.name();
      // A history is judged by its workload's name, so a built-in one's can mean nothing else.
      boolean taken =
          name.equals(Workload.QUEUE)
              || Workload.BUILT_IN.stream()
                  .anyMatch(it -> it.name().equals(name) && !it.equals(workload));
      if (taken || !name.matches("[a-z][a-z0-9-]*")) {
        throw new BadInputException(
            "the plug-in %s cannot call its own workload '%s'. It needs a new name, in lower case."
                .formatted(broker.name(), name));
      }
      offered.put(name, Optional.of(workload));
    }
    if (offered.isEmpty()) {
      throw new BadInputException("the plug-in " + broker.name() + " offers no workload.");
    }
    return offered;
  }

  private String among(Set<String> names, String typed) {
    if (!names.contains(Names.normalize(typed))) {
      throw Names.unknown(broker.name() + " workload", typed, names);
    }
    return Names.normalize(typed);
  }

  private void refuseIdleOptions(String workload) {
    reader.refuse(Option.Trait.QUEUE_ONLY, "this means nothing in the workload " + workload + ".");
    if (broker.hasQueues()) {
      return;
    }
    reader.refuse(Option.Trait.BROKERS_ONLY, "this means nothing for " + broker.name() + ".");
    for (Map.Entry<String, OptionValue> it : reader.completed().settings().entrySet()) {
      if (it.getKey().matches("(producer|consumer|topic)\\..*")) {
        String why = broker.name() + " has only client and broker settings.";
        throw it.getValue().problem(it.getKey() + ": " + why);
      }
    }
  }

  private void offerDefault(String key, String value, boolean started) {
    Option option = Names.parse(Option.class, "option in the plug-in's defaults", key);
    if (started || !(option.is(Option.Trait.STARTED_ONLY) || option == Option.FAULT)) {
      reader.offer(option, OptionReader.defaultOf(option, value));
    }
  }
}
