package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot.Position;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot.Unread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/**
 * Watches the consumer groups. It asks only about groups that the brokers list, because looking for
 * any other group's coordinator would create __consumer_offsets.
 */
final class GroupWatch {
  private static final int MOST_CHARTED = 12;
  private static final String PERMISSION = "Describe on each group";

  private final Admin admin;
  private final Observed<Collection<GroupListing>> listed;
  private final Map<String, Boolean> joins = new TreeMap<>();
  private final Map<String, Map<String, CommitTracker>> commits = new TreeMap<>();
  private final Map<String, RebalanceTracker> rebalances = new HashMap<>();
  private final Map<String, String> failures = new TreeMap<>();
  private final Set<String> unseen = new LinkedHashSet<>();
  private final Set<String> charted = new HashSet<>();

  GroupWatch(Admin admin, Deadline deadline) {
    this.admin = admin;
    ListGroupsResult answer =
        admin.listGroups(new ListGroupsOptions().timeoutMs(AdminQuery.millis(deadline) / 2));
    listed = AdminQuery.ask(answer.valid(), deadline, "the list of groups", PERMISSION);
    int silent = AdminQuery.maybe(answer.errors(), deadline).map(Collection::size).orElse(0);
    if (silent > 0) {
      unseen.add(Words.count(silent, "broker") + " did not list the groups there.");
    }
    Set<String> others = new TreeSet<>();
    for (GroupListing group : listed.orElse(List.of())) {
      if (group.type().filter(Set.of(GroupType.SHARE, GroupType.STREAMS)::contains).isPresent()) {
        others.add(group.groupId());
      } else if (group.protocol().isEmpty() || group.protocol().equals("consumer")) {
        joins.put(group.groupId(), !group.protocol().isEmpty());
      }
    }
    if (!others.isEmpty()) {
      unseen.add("Share groups and streams groups are not read: " + Words.some(others) + ".");
    }
  }

  /** Reads the members and the commits. The ends come after, so no commit can overtake them. */
  Map<String, Map<TopicPartition, OffsetAndMetadata>> readCommits(Duration wait) {
    Deadline deadline = Clock.SYSTEM.after(wait);
    var options = new DescribeConsumerGroupsOptions().timeoutMs(AdminQuery.millis(deadline));
    var described = admin.describeConsumerGroups(joins.keySet(), options).describedGroups();
    var committed = committed(deadline);
    described.forEach(
        (name, call) ->
            AdminQuery.maybe(call, deadline)
                .ifPresent(
                    it ->
                        rebalances
                            .computeIfAbsent(name, unused -> new RebalanceTracker())
                            .add(look(it))));
    return committed;
  }

  private static RebalanceTracker.Look look(ConsumerGroupDescription group) {
    return new RebalanceTracker.Look(
        Set.of(GroupState.STABLE, GroupState.EMPTY, GroupState.DEAD).contains(group.groupState()),
        group.members().stream()
            .collect(
                Collectors.toMap(
                    MemberDescription::consumerId,
                    it -> it.assignment().topicPartitions(),
                    (first, second) -> first)),
        group.groupEpoch());
  }

  /**
   * Takes in one poll, and gives the backlogs.
   *
   * @param starts the log starts of the partitions that were asked for their ends
   */
  Map<String, Double> add(
      Map<String, Map<TopicPartition, OffsetAndMetadata>> committed,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> stableEnds,
      Map<TopicPartition, Long> ends,
      double now) {
    for (var group : committed.entrySet()) {
      Map<String, Map<Integer, CommitTracker.Offsets>> byTopic = new HashMap<>();
      for (TopicPartition partition : group.getValue().keySet()) {
        OffsetAndMetadata commit = group.getValue().get(partition);
        Long end = ends.get(partition);
        Long stable = stableEnds.get(partition);
        if (commit != null && stable != null && end != null) {
          long from = Math.max(commit.offset(), starts.getOrDefault(partition, 0L));
          byTopic
              .computeIfAbsent(partition.topic(), unused -> new HashMap<>())
              .put(partition.partition(), new CommitTracker.Offsets(from, stable, end));
        } else if (commit != null && starts.containsKey(partition)) {
          failures.put(group.getKey(), TopicSnapshot.NO_OFFSETS);
        }
      }
      Map<String, CommitTracker> own =
          commits.computeIfAbsent(group.getKey(), unused -> new TreeMap<>());
      byTopic.forEach((topic, it) -> own.computeIfAbsent(topic, CommitTracker::new).add(it, now));
    }
    return backlogs(committed.keySet());
  }

  private Map<String, Map<TopicPartition, OffsetAndMetadata>> committed(Deadline deadline) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> committed = new HashMap<>();
    if (joins.isEmpty()) {
      return committed;
    }
    Map<String, ListConsumerGroupOffsetsSpec> question = new HashMap<>();
    joins.keySet().forEach(group -> question.put(group, new ListConsumerGroupOffsetsSpec()));
    ListConsumerGroupOffsetsResult answers =
        admin.listConsumerGroupOffsets(
            question, new ListConsumerGroupOffsetsOptions().timeoutMs(AdminQuery.millis(deadline)));
    for (String group : joins.keySet()) {
      Observed<Map<TopicPartition, OffsetAndMetadata>> answer =
          AdminQuery.ask(
              answers.partitionsToOffsetAndMetadata(group),
              deadline,
              "the groups' commits",
              PERMISSION);
      // A poll that is missed could hide a commit, or make one seem late.
      orFail(group, answer).ifPresent(it -> committed.put(group, it));
    }
    return committed;
  }

  /** The groups that were furthest behind at first get lines of their own. */
  private Map<String, Double> backlogs(Set<String> groups) {
    Map<String, Long> lags = new TreeMap<>();
    for (String group : groups) {
      Collection<CommitTracker> topics = commits.getOrDefault(group, Map.of()).values();
      if (!topics.isEmpty()) {
        lags.put(group, topics.stream().mapToLong(CommitTracker::lag).sum());
      }
    }
    if (charted.isEmpty()) {
      lags.entrySet().stream()
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .limit(MOST_CHARTED)
          .forEach(it -> charted.add(it.getKey()));
    }
    Map<String, Double> readings = new HashMap<>();
    for (var lag : lags.entrySet()) {
      String line = charted.contains(lag.getKey()) ? "group " + lag.getKey() : "other groups";
      readings.merge(Gauge.BACKLOG.of(line), lag.getValue().doubleValue(), Double::sum);
    }
    return readings;
  }

  /** The groups that were seen throughout. The function reads what lies behind a commit. */
  Observed<List<GroupSnapshot>> finish(
      BiFunction<TopicPartition, Position, Observed<Unread>> unread, Deadline deadline) {
    if (listed.isMissing()) {
      return Observed.missing(listed.reason());
    }
    List<ConsumerGroupDescription> described = new ArrayList<>();
    Set<String> names = new TreeSet<>(joins.keySet());
    names.removeAll(failures.keySet());
    for (var call :
        new TreeMap<>(admin.describeConsumerGroups(names).describedGroups()).entrySet()) {
      var answer = AdminQuery.ask(call.getValue(), deadline, "the groups' members", PERMISSION);
      orFail(call.getKey(), answer).ifPresent(described::add);
    }
    // Reading is rationed, and a group that has members is the likelier to matter.
    described.sort(Comparator.comparing(group -> group.members().isEmpty()));
    List<GroupSnapshot> groups = described.stream().map(it -> group(it, unread)).toList();
    return groups.isEmpty() && !unseen().isEmpty()
        ? Observed.missing(String.join(" ", unseen()))
        : Observed.of(groups);
  }

  List<String> unseen() {
    Map<String, List<String>> byReason = new TreeMap<>();
    failures.forEach(
        (group, reason) ->
            byReason.computeIfAbsent(reason, unused -> new ArrayList<>()).add("group " + group));
    List<String> all = new ArrayList<>(unseen);
    byReason.forEach(
        (reason, groups) -> all.add(reason + " This leaves out " + Words.some(groups) + "."));
    return all;
  }

  private <T> Optional<T> orFail(String group, Observed<T> answer) {
    if (answer.isMissing()) {
      failures.put(group, answer.reason());
    }
    return answer.ifSeen();
  }

  private GroupSnapshot group(
      ConsumerGroupDescription described,
      BiFunction<TopicPartition, Position, Observed<Unread>> unread) {
    List<GroupSnapshot.Progress> topics = new ArrayList<>();
    GroupSnapshot group =
        new GroupSnapshot(
            described.groupId(),
            joins.getOrDefault(described.groupId(), false),
            described.groupState() == GroupState.STABLE,
            described.type() == GroupType.CONSUMER,
            Objects.toString(described.partitionAssignor(), ""),
            described.members().stream().map(it -> it.assignment().topicPartitions()).toList(),
            rebalances.getOrDefault(described.groupId(), new RebalanceTracker()).rebalances(),
            topics);
    for (var tracked : commits.getOrDefault(group.name(), Map.of()).entrySet()) {
      String topic = tracked.getKey();
      boolean reads = group.reads(topic);
      UnaryOperator<Position> withUnread =
          it ->
              reads && it.waiting()
                  ? it.with(unread.apply(new TopicPartition(topic, it.partition()), it))
                  : it;
      topics.add(tracked.getValue().progress(withUnread));
    }
    return group;
  }
}
