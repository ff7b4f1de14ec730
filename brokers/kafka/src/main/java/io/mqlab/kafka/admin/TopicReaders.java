package io.mqlab.kafka.admin;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * Finds the groups that read a topic. Committed offsets count as much as members do: the group may
 * be restarting, or its application may assign partitions by itself, as Flink does.
 */
public final class TopicReaders {
  private static final Duration ASKING_TIME = Duration.ofSeconds(45);
  private static final Duration FORMING_TIME = Duration.ofSeconds(10);

  private final Admin admin;
  private final Deadline deadline = Clock.SYSTEM.after(ASKING_TIME);
  private final Map<String, Set<String>> topicsByGroup = new HashMap<>();
  private final Set<String> forming = new TreeSet<>();

  public TopicReaders(Admin admin) {
    this.admin = admin;
  }

  public Collection<String> of(String topic) {
    try {
      if (!seesAllGroups()) {
        throw new CannotRunException("this user may not describe the cluster, or all its groups.");
      }
      Deadline formed = Clock.SYSTEM.after(FORMING_TIME);
      for (scan(); !forming.isEmpty() && readers(topic).isEmpty(); scan()) {
        if (formed.passed()) {
          throw new CannotRunException(
              Words.some(forming) + " had not finished rebalancing, and has no offsets yet.");
        }
        formed.atMost(Duration.ofMillis(500)).sleep();
      }
      return readers(topic);
    } catch (KafkaException e) {
      throw new CannotRunException(ClientErrors.describe(e) + ".", e);
    }
  }

  private List<String> readers(String topic) {
    return topicsByGroup.entrySet().stream()
        .filter(it -> it.getValue().contains(topic))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A broker lists just the groups that the user may describe, and does not say so. */
  private boolean seesAllGroups() {
    var options = new DescribeClusterOptions().includeAuthorizedOperations(true);
    Set<AclOperation> allowed = await(admin.describeCluster(options).authorizedOperations());
    if (allowed != null && allowed.contains(AclOperation.DESCRIBE)) {
      return true;
    }
    try {
      await(admin.describeConsumerGroups(List.of(UUID.randomUUID().toString())).all());
      return true;
    } catch (GroupIdNotFoundException mayDescribeAny) {
      return true;
    } catch (GroupAuthorizationException e) {
      return false;
    }
  }

  private void scan() {
    Collection<GroupListing> all = await(admin.listGroups().all());
    List<String> shares = ids(all.stream().filter(it -> is(it, GroupType.SHARE)));
    List<String> streams = ids(all.stream().filter(it -> is(it, GroupType.STREAMS)));
    // Connect's workers and the like form groups too, which read nothing.
    List<String> consumers = ids(all.stream().filter(it -> it.protocol().matches("|consumer")));
    forming.clear();
    each(
        admin.describeConsumerGroups(consumers).describedGroups(),
        (id, group) -> {
          group.members().forEach(it -> note(id, it.assignment().topicPartitions()));
          if (!group.members().isEmpty() && group.groupState() != GroupState.STABLE) {
            forming.add(id);
          }
        });
    each(
        admin.describeShareGroups(shares).describedGroups(),
        (id, group) -> group.members().forEach(it -> note(id, it.assignment().topicPartitions())));
    each(
        admin.describeStreamsGroups(streams).describedGroups(),
        (id, group) -> group.subtopologies().forEach(it -> topicsOf(id).addAll(it.sourceTopics())));
    var committed = asking(consumers, new ListConsumerGroupOffsetsSpec());
    await(admin.listConsumerGroupOffsets(committed).all())
        .forEach((id, offsets) -> note(id, offsets.keySet()));
    await(admin.listShareGroupOffsets(asking(shares, new ListShareGroupOffsetsSpec())).all())
        .forEach((id, offsets) -> note(id, offsets.keySet()));
    forming.removeIf(id -> !topicsOf(id).isEmpty());
  }

  private void note(String group, Set<TopicPartition> partitions) {
    partitions.forEach(it -> topicsOf(group).add(it.topic()));
  }

  private Set<String> topicsOf(String group) {
    return topicsByGroup.computeIfAbsent(group, unused -> new HashSet<>());
  }

  private <T> void each(Map<String, KafkaFuture<T>> answers, BiConsumer<String, T> described) {
    for (Map.Entry<String, KafkaFuture<T>> answer : answers.entrySet()) {
      try {
        described.accept(answer.getKey(), await(answer.getValue()));
      } catch (GroupIdNotFoundException goneSinceListed) {
        // It reads nothing.
      }
    }
  }

  private <T> T await(Future<T> call) {
    return AdminCalls.await(call, deadline.remaining());
  }

  private static boolean is(GroupListing group, GroupType type) {
    return group.type().filter(type::equals).isPresent();
  }

  private static List<String> ids(Stream<GroupListing> groups) {
    return groups.map(GroupListing::groupId).distinct().toList();
  }

  private static <T> Map<String, T> asking(List<String> groups, T question) {
    return groups.stream().collect(Collectors.toMap(Function.identity(), unused -> question));
  }
}
