package io.mqlab.kafka.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.Specification;
import io.mqlab.api.Io;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Kafka's replication, as {@code KafkaReplication.tla} specifies it. */
public record ReplicationModel(Function<Scenario, Map<String, String>> serverSettings)
    implements FormalModel {
  /** mqlab's own topic setting: broker ids, as kafka-topics takes for --replica-assignment. */
  public static final String ASSIGNMENT = "replica.assignment";

  private static final String MODULE = "KafkaReplication";
  private static final List<String> LEFT_OUT =
      List.of(
          "the controllers' own quorum, which never fails here",
          "late metadata and requests in flight, other than on a broker that is cut off or paused",
          "partitions that leave several brokers together, or that cut one way",
          "graceful shutdown, preferred leader election and reassignment",
          "disks that fail or lose what was synced",
          "retention, compaction, transactions, consumers, duplicates and order",
          "whether the partition stays available",
          "bugs in Kafka's code");

  @Override
  public List<String> usualFaults() {
    return List.of("kill-node", "partition-random-node");
  }

  @Override
  public Instance of(Scenario scenario, Bounds bounds) {
    return new Configured(Constants.of(scenario, bounds), serverSettings.apply(scenario));
  }

  private record Configured(Constants constants, Map<String, String> server) implements Instance {
    @Override
    public Specification specification() {
      String text = Io.resourceText(ReplicationModel.class, MODULE + ".tla");
      return new Specification(MODULE, Map.of(MODULE, text), constants.config());
    }

    @Override
    public ModelScope scope() {
      return new ModelScope(
          constants.settings(), constants.bounds(), constants.notModelled(), LEFT_OUT);
    }

    @Override
    public List<Milestone> milestones() {
      return List.of(
          new Milestone(
              "acknowledgements", Set.of(constants.waitsForAll() ? "Commit" : "Write"), true),
          new Milestone("faults", Set.of("Cut", "Pause", "Kill", "PowerCut", "Blackout"), true),
          new Milestone("elections", Set.of("Failover"), false),
          new Milestone("truncations", Set.of("Truncate"), false));
    }

    @Override
    public Counterexample explain(List<State> trace) {
      List<Transition> steps = Transition.of(trace);
      TraceText traceText = new TraceText(constants);
      TraceTimeline timeline = new TraceTimeline(steps, sessionTimeout());
      String ids =
          IntStream.rangeClosed(1, constants.replicas())
              .mapToObj(Integer::toString)
              .collect(Collectors.joining(","));
      return new Counterexample(
          traceText.loss(steps.get(steps.size() - 1).after()),
          traceText.steps(steps),
          // As in the model, no fault on a broker takes the controller away.
          Map.of("nodes", String.valueOf(constants.replicas()), "controllers", "1"),
          Map.of(Scope.TOPIC + "." + ASSIGNMENT, ids),
          timeline.timeline(),
          timeline.remarks());
    }

    private Duration sessionTimeout() {
      String millis = server.getOrDefault("broker.session.timeout.ms", "").strip();
      return Duration.ofMillis(millis.matches("\\d{1,8}") ? Long.parseLong(millis) : 9000);
    }
  }
}
