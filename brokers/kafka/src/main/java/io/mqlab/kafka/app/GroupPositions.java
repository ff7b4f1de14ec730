package io.mqlab.kafka.app;

import io.mqlab.api.app.AppSession;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.RunTopics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/** Where the groups of a started cluster stand. All of them are the application's. */
final class GroupPositions {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(2);

  private final Admin admin;
  // An application may take a new group at each start, and the old ones then say nothing.
  private final Map<String, Set<String>> lastActive = new ConcurrentHashMap<>();

  GroupPositions(Admin admin) {
    this.admin = admin;
  }

  Optional<AppSession.Position> in(String topic) {
    Optional<List<GroupListing>> groups = groups();
    Optional<Map<TopicPartition, Long>> ends = groups.flatMap(any -> ends(List.of(topic)));
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets = new TreeMap<>();
    for (GroupListing group : groups.orElseThrow()) {
      Optional<Map<TopicPartition, OffsetAndMetadata>> own =
          ask(admin.listConsumerGroupOffsets(group.groupId()).partitionsToOffsetAndMetadata());
      if (own.isEmpty()) {
        return Optional.empty();
      }
      if (ends.get().keySet().stream().anyMatch(it -> own.get().get(it) != null)) {
        offsets.put(group.groupId(), own.get());
      }
    }
    Set<String> active =
        groups.orElseThrow().stream()
            .filter(it -> offsets.containsKey(it.groupId()))
            .filter(it -> !it.groupState().equals(Optional.of(GroupState.EMPTY)))
            .map(GroupListing::groupId)
            .collect(Collectors.toSet());
    if (!active.isEmpty()) {
      lastActive.put(topic, active);
    }
    offsets.keySet().retainAll(lastActive.getOrDefault(topic, Set.copyOf(offsets.keySet())));
    return Optional.of(position(offsets, ends.get()));
  }

  /** The members of all groups, since one that is rebalancing shows no assignments. */
  OptionalInt members() {
    return groups()
        .map(all -> all.stream().map(GroupListing::groupId).toList())
        .flatMap(ids -> ask(admin.describeConsumerGroups(ids).all()))
        .map(
            described ->
                OptionalInt.of(
                    described.values().stream().mapToInt(it -> it.members().size()).sum()))
        .orElse(OptionalInt.empty());
  }

  /** The high watermarks. */
  Optional<Map<TopicPartition, Long>> ends(List<String> topics) {
    return ask(admin.describeTopics(topics).allTopicNames())
        .map(all -> RunTopics.byPartition(all).keySet().stream())
        .map(all -> all.collect(Collectors.toMap(it -> it, any -> OffsetSpec.latest())))
        .flatMap(question -> ask(admin.listOffsets(question).all()))
        .map(RunTopics::offsetsOf);
  }

  private static AppSession.Position position(
      Map<String, Map<TopicPartition, OffsetAndMetadata>> byGroup, Map<TopicPartition, Long> ends) {
    Map<Integer, Long> committed = new HashMap<>();
    long waiting = 0;
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      for (Map<TopicPartition, OffsetAndMetadata> offsets : byGroup.values()) {
        OffsetAndMetadata offset = offsets.get(end.getKey());
        committed.merge(end.getKey().partition(), offset == null ? 0 : offset.offset(), Math::min);
      }
      waiting +=
          Math.max(
              0, end.getValue() - committed.getOrDefault(end.getKey().partition(), end.getValue()));
    }
    return new AppSession.Position(List.copyOf(byGroup.keySet()), committed, waiting);
  }

  /** Share groups keep no offsets. */
  private Optional<List<GroupListing>> groups() {
    return ask(admin.listGroups().all())
        .map(
            all ->
                all.stream()
                    .filter(it -> !it.type().equals(Optional.of(GroupType.SHARE)))
                    .toList());
  }

  private static <T> Optional<T> ask(Future<T> call) {
    return AdminCalls.attempt(call, ANSWER_TIME);
  }
}
