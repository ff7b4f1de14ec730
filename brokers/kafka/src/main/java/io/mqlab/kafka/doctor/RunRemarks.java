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
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/**
 * The doctor's rules, applied to a benchmark's own topics and clients. It asks the cluster nothing
 * until the drain is over.
 *
 * @param inForce the run's settings, as {@code scope.key}
 * @param firstOffsets where the run began in each partition
 */
public record RunRemarks(
    Scenario scenario,
    Admin admin,
    Map<String, Object> adminSettings,
    Map<String, String> inForce,
    Map<TopicPartition, Long> firstOffsets)
    implements Remarks {
  private static final Duration WAIT = Duration.ofSeconds(3);

  @Override
  public List<Finding> findings(Instant start) {
    if (scenario.mode() == Mode.VERIFY) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    if (scenario.load().producers() > 0) {
      findings.addAll(client(Scope.PRODUCER, ProducerRules.ALL));
      // A fault leaves traffic and replicas uneven on purpose.
      if (!scenario.faults().any()) {
        findings.addAll(topics(start));
      }
    }
    if (scenario.load().consumers() > 0) {
      findings.addAll(client(Scope.CONSUMER, ConsumerRules.ALL));
    }
    return findings;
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
    ClientProperties client =
        new ClientProperties(
            scope + "s",
            scope,
            given,
            scenario.settings(),
            Optional.of(scenario.load().processingTime()));
    return Diagnosis.of(client, rules).annotations().stream()
        .filter(it -> it.severity() != INFO)
        .toList();
  }

  private List<Finding> topics(Instant start) {
    OffsetTracker tracker = new OffsetTracker();
    tracker.add(firstOffsets, 0);
    tracker.add(
        new ClusterDescriber(admin).ends(firstOffsets.keySet(), WAIT),
        Math.max(1, (double) Duration.between(start, Instant.now()).toMillis() / 1000));
    ClusterState state =
        ClusterState.of(
            admin,
            firstOffsets.keySet().stream().map(TopicPartition::topic).distinct().toList(),
            WAIT);
    Map<String, Object> settings = new HashMap<>(adminSettings);
    settings.putIfAbsent("client.id", "mqlab-doctor");
    try (MessageSampler sampler = new MessageSampler(settings, state.layout(), WAIT)) {
      List<TopicSnapshot> topics =
          sampler.sample(state.topics(tracker, Set.of(), Map.of()), tracker.span(), false);
      return Rules.annotate(
          Snapshot.described(Optional.empty(), tracker.span(), List.of(), topics));
    }
  }
}
