package io.mqlab.kafka.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.ClusterDescriber;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules on topics, applied to the healthy cluster that a user's files describe. */
public final class FileRules {
  private static final Set<String> ANSWERABLE =
      Set.of("single-replica", "min-insync-replicas", "unclean-election", "under-min-isr");
  private static final Map<String, String> DEFAULTS =
      Map.of(
          TopicRules.MIN_IN_SYNC,
          "1",
          "unclean.leader.election.enable",
          "false",
          "flush.messages",
          String.valueOf(Long.MAX_VALUE));

  // No rule tells more replicas or brokers from so many.
  private static final int MOST_COUNTED = 100;

  /** A topic, with the settings in force on it. */
  public record Declared(String name, int replicas, Map<String, String> settings) {}

  private FileRules() {}

  public static Diagnosis diagnose(int brokers, Optional<Version> version, List<Declared> topics) {
    return ClusterFiles.diagnose(snapshot(brokers, version, topics), Rules.ALL, ANSWERABLE)
        .withUnchecked(Stream.of("under-min-isr"), ClusterFiles.NEEDS_CLUSTER);
  }

  /** What one topic risks. */
  public static Diagnosis check(int brokers, Declared topic) {
    return Diagnosis.of(
        snapshot(brokers, Optional.empty(), List.of(topic)),
        Rule.concat(TopicRules.CHOICES, TopicRules.LAYOUT));
  }

  /** A running cluster does not tell what its disks are, so only files answer this one. */
  public static Diagnosis storage(List<FileKey> ephemeral) {
    Rule<List<FileKey>> rule = new Rule<>("ephemeral-storage", FileRules::ephemeral);
    return Diagnosis.of(ephemeral, ephemeral.isEmpty() ? List.of() : List.of(rule));
  }

  private static void ephemeral(List<FileKey> keys, RuleOutput output) {
    output.add(
        Finding.Severity.WARNING,
        "brokers",
        "The storage is ephemeral at %s."
            .formatted(Words.some(keys.stream().map(FileKey::place).toList())),
        "A pod that is deleted or moved comes back empty, and if all are, every message is gone.",
        "Use storage of the type persistent-claim.");
  }

  private static Snapshot snapshot(int brokers, Optional<Version> version, List<Declared> topics) {
    return Snapshot.described(
        version,
        new Snapshot.Span(0, 0),
        ids(brokers).stream()
            .map(id -> new Snapshot.BrokerNode(id, "n" + id, null, false))
            .toList(),
        topics.stream().map(FileRules::topic).toList());
  }

  private static TopicSnapshot topic(Declared topic) {
    List<Integer> replicas = ids(topic.replicas());
    Map<String, String> settings = new HashMap<>(DEFAULTS);
    settings.putAll(topic.settings());
    return new TopicSnapshot(
        topic.name(),
        ClusterDescriber.internal(topic.name()),
        List.of(
            new TopicSnapshot.Partition(
                0, 1, replicas, replicas, false, true, Optional.empty(), Map.of())),
        Observed.of(settings),
        Observed.missing(ClusterFiles.NEEDS_CLUSTER));
  }

  private static List<Integer> ids(int count) {
    return IntStream.rangeClosed(1, Math.min(MOST_COUNTED, count)).boxed().toList();
  }
}
