package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The rules on consumer groups. */
final class LagRules {
  private static final String WHY =
      "Messages wait longer, and any that retention removes first are never read.";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("consumer-lag", LagRules::lag),
          new Rule<>("idle-consumers", LagRules::idleConsumers));

  private record Found(GroupSnapshot group, String subject, GroupLag.Lag lag) {}

  private LagRules() {}

  private static void lag(Snapshot cluster, RuleOutput output) {
    Map<String, TopicSnapshot> topics = byName(cluster);
    List<Found> found = new ArrayList<>();
    for (GroupSnapshot group : cluster.groups().get()) {

      for (GroupSnapshot.Progress progress : group.topics()) {
        TopicSnapshot topic = topics.get(progress.topic());

        if (topic != null && group.reads(topic.name())) {
          GroupLag lags = new GroupLag(group, topic, progress, cluster.span());
          if (!topic.measured()) {
            output.skip(TopicSnapshot.NO_OFFSETS, lags.subject());
          }
          // No lag is more than a warning, so a sure stall goes first and an unsure one after.
          Optional<GroupLag.Lag> stalled = lags.stalled(output);
          stalled
              .filter(lag -> lag.severity() == WARNING)
              .or(lags::moving)
              .or(() -> stalled)
              .or(lags::heldBack)
              .ifPresent(lag -> found.add(new Found(group, lags.subject(), lag)));
        }
      }
      noteUncommitted(group, topics, output);
    }
    found.sort(Comparator.comparingLong(it -> -it.lag().messages()));
    for (Found it : found) {
      output.add(
          it.lag().severity(),
          it.subject(),
          it.lag().evidence(),
          WHY,
          it.lag().remedy(),
          cluster.tools().describeGroup(it.group().name()));
    }
    cluster.unseenGroups().forEach(output::notChecked);
  }

  /** With no commit, the brokers cannot tell how far a partition's consumer has read. */
  private static void noteUncommitted(
      GroupSnapshot group, Map<String, TopicSnapshot> topics, RuleOutput output) {
    Set<TopicPartition> uncommitted = new HashSet<>();
    group.members().forEach(uncommitted::addAll);
    for (GroupSnapshot.Progress progress : group.topics()) {
      progress
          .positions()
          .forEach(it -> uncommitted.remove(new TopicPartition(progress.topic(), it.partition())));
    }
    for (TopicPartition partition : uncommitted) {
      TopicSnapshot topic = topics.get(partition.topic());
      Optional<TopicSnapshot.Offsets> held =
          topic == null ? Optional.empty() : topic.offsets(partition.partition());
      if (held.filter(it -> it.end() > it.start() || it.written() > 0).isPresent()) {
        output.skip(
            "No offset is committed.", "group " + group.name() + " on partition " + partition);
      }
    }
  }

  private static void idleConsumers(Snapshot cluster, RuleOutput output) {
    Map<String, TopicSnapshot> topics = byName(cluster);
    for (GroupSnapshot group : cluster.groups().get()) {
      long idle = group.members().stream().filter(Set::isEmpty).count();
      // An idle member of Kafka Streams may be keeping a standby copy of its state.
      if (!group.stable()
          || idle == 0
          || group.assignor().equals("stream")
          || group.assignedTopics().isEmpty()
          || !topics.keySet().containsAll(group.assignedTopics())) {
        continue;
      }
      int members = group.members().size();
      int partitions =
          group.assignedTopics().stream()
              .mapToInt(it -> Objects.requireNonNull(topics.get(it)).partitions().size())
              .sum();
      String evidence =
          "It has %s for %s, and %s%s none."
              .formatted(
                  Words.count(members, "consumer"),
                  Words.count(partitions, "partition"),
                  idle,
                  idle == 1 ? " has" : " have");
      String why = "A partition goes to one consumer of a group, so the idle ones add no speed.";
      String subject = "group " + group.name();
      if (members > partitions) {
        output.add(
            WARNING,
            subject,
            evidence,
            why,
            "Unless they are standbys, run at most %s, or add partitions to %s."
                .formatted(partitions, Words.some(group.assignedTopics())));
      } else if (group.assignor().equals("range")) {
        output.add(
            INFO,
            subject,
            evidence + " The range assignor shares out each topic alone.",
            why,
            "Unless the topics are joined by partition, set partition.assignment.strategy="
                + "org.apache.kafka.clients.consumer.CooperativeStickyAssignor.");
      }
    }
    cluster.unseenGroups().forEach(output::notChecked);
  }

  private static Map<String, TopicSnapshot> byName(Snapshot cluster) {
    return cluster.topics().get().stream()
        .collect(Collectors.toMap(TopicSnapshot::name, topic -> topic));
  }
}
