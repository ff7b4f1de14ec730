package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.doctor.rules.SkippedChecks;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.IsolationLevel;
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
  private final Map<String, String> failures = new TreeMap<>();
  private final Set<String> unseen = new LinkedHashSet<>();
  private final Set<String> charted = new HashSet<>();

  GroupWatch(Admin admin, Deadline deadline) {
    this.admin = admin;
    ListGroupsResult answer =
        admin.listGroups(new ListGroupsOptions().timeoutMs(AdminQuery.millis(deadline) / 2));
    listed = AdminQuery.ask(answer.valid(), deadline, "the list of groups", PERMISSION);
    AdminQuery.maybe(answer.errors(), deadline)
        .filter(errors -> !errors.isEmpty())
        .ifPresent(
            errors ->
                unseen.add(
                    Words.count(errors.size(), "broker") + " did not list the groups there."));
    Set<String> others = new TreeSet<>();
    for (GroupListing group : listed.ifSeen().orElse(List.of())) {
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

  /**
   * Reads the commits and then the ends, and gives the backlogs.
   *
   * @param starts the log starts of the partitions that can be asked
   */
  Map<String, Double> poll(
      Map<TopicPartition, Long> starts, java.util.function.DoubleSupplier seconds, Duration wait) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> committed =
        committed(Clock.SYSTEM.after(wait));
    Set<TopicPartition> partitions = new HashSet<>();
    committed.values().forEach(offsets -> partitions.addAll(offsets.keySet()));
    partitions.retainAll(starts.keySet());
    Map<TopicPartition, Long> ends =
        AdminQuery.offsets(
            admin,
            partitions,
            OffsetSpec.latest(),
            IsolationLevel.READ_COMMITTED,
            Clock.SYSTEM.after(wait));
    double now = seconds.getAsDouble();
    committed.forEach(
        (group, offsets) -> {
          Map<String, Map<Integer, CommitTracker.Offsets>> byTopic = new HashMap<>();
          offsets.forEach(
              (partition, commit) -> {
                Long end = ends.get(partition);
                if (commit != null && end != null) {
                  long from = Math.max(commit.offset(), starts.getOrDefault(partition, 0L));
                  byTopic
                      .computeIfAbsent(partition.topic(), unused -> new HashMap<>())
                      .put(partition.partition(), new CommitTracker.Offsets(from, end));
                } else if (commit != null && partitions.contains(partition)) {
                  failures.put(group, SkippedChecks.NO_OFFSETS);
                }
              });
          Map<String, CommitTracker> own =
              commits.computeIfAbsent(group, unused -> new TreeMap<>());
          byTopic.forEach(
              (topic, look) -> own.computeIfAbsent(topic, CommitTracker::new).add(look, now));
        });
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
      // A look that is missed could hide a commit, or make one seem late.
      answer
          .ifSeen()
          .ifPresentOrElse(
              it -> committed.put(group, it),
              () -> failures.put(group, SkippedChecks.reason(answer, "")));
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
    lags.forEach(
        (group, lag) ->
            readings.merge(
                Gauge.BACKLOG.of(charted.contains(group) ? "group " + group : "other groups"),
                (double) lag,
                Double::sum));
    return readings;
  }

  /**
   * The groups that were seen throughout.
   *
   * @param unread reads what lies between two offsets of a partition
   */
  Observed<List<GroupSnapshot>> finish(
      BiFunction<TopicPartition, GroupSnapshot.Position, Observed<GroupSnapshot.Unread>> unread,
      Deadline deadline) {
    if (listed instanceof Observed.Missing<?> missing) {
      return Observed.missing(missing.reason());
    }
    List<GroupSnapshot> groups = new ArrayList<>();
    Set<String> names = new TreeSet<>(joins.keySet());
    names.removeAll(failures.keySet());
    if (!names.isEmpty()) {
      new TreeMap<>(admin.describeConsumerGroups(names).describedGroups())
          .forEach(
              (name, call) -> {
                Observed<ConsumerGroupDescription> answer =
                    AdminQuery.ask(call, deadline, "the groups' members", PERMISSION);
                answer
                    .ifSeen()
                    .ifPresentOrElse(
                        it -> groups.add(group(it)),
                        () -> failures.put(name, SkippedChecks.reason(answer, "")));
              });
    }
    // Reading is rationed, and a group that has members is the likelier to matter.
    groups.sort(Comparator.comparing(group -> group.members().isEmpty()));
    groups.replaceAll(group -> withProgress(group, unread));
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

  private GroupSnapshot group(ConsumerGroupDescription group) {
    return new GroupSnapshot(
        group.groupId(),
        joins.getOrDefault(group.groupId(), false),
        group.groupState() == GroupState.STABLE,
        Objects.toString(group.partitionAssignor(), ""),
        group.members().stream().map(member -> member.assignment().topicPartitions()).toList(),
        List.of());
  }

  private GroupSnapshot withProgress(
      GroupSnapshot group,
      BiFunction<TopicPartition, GroupSnapshot.Position, Observed<GroupSnapshot.Unread>> unread) {
    List<GroupSnapshot.Progress> topics = new ArrayList<>();
    commits
        .getOrDefault(group.name(), Map.of())
        .forEach(
            (topic, seen) -> {
              boolean reads = group.reads(topic);
              topics.add(
                  seen.progress(
                      position ->
                          reads && position.waiting()
                              ? position.with(
                                  unread.apply(
                                      new TopicPartition(topic, position.partition()), position))
                              : position));
            });
    return new GroupSnapshot(
        group.name(), group.joins(), group.stable(), group.assignor(), group.members(), topics);
  }
}
