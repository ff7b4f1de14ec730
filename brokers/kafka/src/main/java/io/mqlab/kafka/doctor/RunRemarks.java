package io.mqlab.kafka.doctor;

import static io.mqlab.api.broker.Finding.Severity.INFO;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.doctor.inspect.ClusterDescriber;
import io.mqlab.kafka.doctor.inspect.ClusterState;
import io.mqlab.kafka.doctor.inspect.MessageSampler;
import io.mqlab.kafka.doctor.inspect.OffsetTracker;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import io.mqlab.kafka.doctor.rules.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * The doctor's rules, applied to a benchmark's own topics and clients, and whether a run's topics
 * changed under it. It asks the cluster nothing until the drain is over.
 *
 * @param inForce the run's settings, as {@code scope.key}
 */
public record RunRemarks(RunTopics topics, Map<String, String> inForce) implements Remarks {
  private static final Duration WAIT = Duration.ofSeconds(3);

  @Override
  public List<Finding> findings(Instant start) {
    Scenario scenario = topics.clients().scenario();
    Map<TopicPartition, Long> starts = new HashMap<>();
    topics.knownPartitions().forEach(it -> starts.put(it, topics.firstOffset(it)));
    List<Finding> findings = new ArrayList<>();
    if (scenario.mode() != Mode.VERIFY && scenario.load().producers() > 0) {
      findings.addAll(client(Scope.PRODUCER, ProducerRules.ALL));
      // A fault leaves traffic and replicas uneven on purpose.
      if (!scenario.faults().any()) {
        findings.addAll(traffic(starts, start));
      }
    }
    if (scenario.mode() != Mode.VERIFY
        && scenario.load().consumers() > 0
        && !topics.clients().sharesRecords()) {
      findings.addAll(client(Scope.CONSUMER, ConsumerRules.ALL));
    }
    if (starts.size() > topics.firstOffsets().size()) {
      findings.add(growth(topics.firstOffsets().size(), starts.size()));
    }
    return findings;
  }

  private Finding growth(int before, int after) {
    String grew = "The partitions grew from " + before + " to " + after + " during the run.";
    Object policy = topics.clients().consumer(0).get("auto.offset.reset");
    if ("earliest".equals(policy) || topics.clients().scenario().load().consumers() == 0) {
      return new Finding("partitions-added", Finding.Severity.INFO, "topics", grew, null);
    }
    return new Finding(
        "partitions-added",
        Finding.Severity.WARNING,
        "consumers",
        ("%s mqlab's consumers read the new ones from their start. With auto.offset.reset=%s, an"
                + " application can miss what is written to them before it finds them.")
            .formatted(grew, policy),
        "Set auto.offset.reset=earliest, or commit offset 0 for each new partition.");
  }

  /** Notes on a file's settings are guesses about a load that the run has measured. */
  private List<Finding> client(Scope scope, List<Rule<ClientProperties>> rules) {
    String prefix = scope + ".";
    Map<String, Setting> given = new HashMap<>();
    inForce.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            String key = name.substring(prefix.length());
            given.put(key, new Setting(scope, key, value, name, false));
          }
        });
    Scenario scenario = topics.clients().scenario();
    Optional<Duration> processing = Optional.of(scenario.load().processingTime());
    var client = new ClientProperties(scope + "s", scope, given, scenario.settings(), processing);
    return Diagnosis.of(client, rules).annotations().stream()
        .filter(it -> it.severity() != INFO)
        .toList();
  }

  private List<Finding> traffic(Map<TopicPartition, Long> firstOffsets, Instant start) {
    OffsetTracker tracker = new OffsetTracker();
    tracker.add(firstOffsets, 0);
    tracker.add(
        new ClusterDescriber(topics.admin()).ends(firstOffsets.keySet(), WAIT),
        Math.max(1, (double) Duration.between(start, Instant.now()).toMillis() / 1000));
    ClusterState state = ClusterState.of(topics.admin(), topics.names(), WAIT);
    Map<String, Object> settings = topics.clients().admin();
    settings.putIfAbsent("client.id", "mqlab-doctor");
    try (MessageSampler sampler = new MessageSampler(settings, state.layout(), WAIT)) {
      List<TopicSnapshot> sampled =
          sampler.sample(state.topics(tracker, Set.of(), Map.of()), tracker.span(), false);
      return Rules.annotate(
          Snapshot.described(Optional.empty(), tracker.span(), List.of(), sampled));
    }
  }
}
