package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The rule on how far consumer groups are behind. */
final class LagRules {
  private static final String WHY =
      "Messages wait longer, and any that retention removes first are never read.";

  private static final int MOST_GROUPS_DRAWN = 12;

  static final List<Rule<Snapshot>> ALL = List.of(new Rule<>("consumer-lag", LagRules::lag));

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
              .or(() -> lags.heldBack().filter(lag -> lag.severity() == WARNING))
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
      it.lag().cause().ifPresent(output::causedBy);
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

  /** The lag of the groups that are furthest behind. */
  static HeatMap.Builder heatMap(Snapshot cluster) {
    var map = new HeatMap.Builder("Lag in each partition, by group", Gauge.Unit.NUMBER, List.of());
    List<GroupSnapshot> furthest =
        cluster.groups().orElse(List.of()).stream()
            .filter(group -> totalLag(group) > 0)
            .sorted(Comparator.comparingLong(LagRules::totalLag).reversed())
            .limit(MOST_GROUPS_DRAWN)
            .toList();
    for (GroupSnapshot group : furthest) {
      for (GroupSnapshot.Progress progress : group.topics()) {
        for (GroupSnapshot.Position it : progress.positions()) {
          map.add(
              "group " + group.name(), progress.topic() + "-" + it.partition(), (double) it.lag());
        }
      }
    }
    return map;
  }

  private static long totalLag(GroupSnapshot group) {
    return group.topics().stream()
        .filter(it -> group.reads(it.topic()))
        .flatMap(it -> it.positions().stream())
        .mapToLong(GroupSnapshot.Position::lag)
        .sum();
  }

  static Map<String, TopicSnapshot> byName(Snapshot cluster) {
    return cluster.topics().get().stream()
        .collect(Collectors.toMap(TopicSnapshot::name, topic -> topic));
  }
}
