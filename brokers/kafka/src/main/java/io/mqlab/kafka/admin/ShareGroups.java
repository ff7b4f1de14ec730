package io.mqlab.kafka.admin;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** What only the cluster knows of a share group: its members have no positions of their own. */
public record ShareGroups(RunTopics topics) {
  private static final String START = "share.auto.offset.reset";
  private static final Duration WAIT = Duration.ofSeconds(3);
  // Callers ask again and again.
  private static final Duration REST = Duration.ofMillis(100);

  /** Left to itself, a group would begin at the log's end, and skip messages as if lost. */
  void prepare(String group, Deadline deadline) {
    boolean offered =
        AdminCalls.retry(() -> topics.admin().describeFeatures().featureMetadata(), deadline)
            .map(features -> features.finalizedFeatures().get("share.version"))
            .filter(levels -> levels.maxVersionLevel() > 0)
            .isPresent();
    if (!offered) {
      throw new CannotRunException(
          "this cluster has no share groups. They need Kafka 4.2, with the feature share.version.");
    }
    try {
      AdminCalls.await(alterStart(group, AlterConfigOp.OpType.SET), deadline.remaining());
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot set " + START + " for the group " + group, e);
    }
    // The controller has it, and the brokers have it a moment later.
    deadline.atMost(Duration.ofMillis(500)).sleep();
  }

  /** Its setting would outlive it. */
  Future<Void> delete(String group, Deadline deadline) {
    AdminCalls.await(alterStart(group, AlterConfigOp.OpType.DELETE), deadline.remaining());
    return topics.admin().deleteShareGroups(List.of(group)).all();
  }

  /** Whether it has so many members, and each of them and of the partitions has been assigned. */
  boolean assigned(String group, int members) {
    Optional<ShareGroupDescription> seen =
        ask(topics.admin().describeShareGroups(List.of(group)).all()).map(it -> it.get(group));
    List<Set<TopicPartition>> shares =
        seen.stream()
            .flatMap(it -> it.members().stream())
            .map(member -> member.assignment().topicPartitions())
            .toList();
    return shares.size() == members
        && !shares.contains(Set.of())
        && shares.stream()
            .flatMap(Set::stream)
            .collect(Collectors.toSet())
            .containsAll(topics.firstPartitions());
  }

  /**
   * Whether no record of these partitions is still to be delivered. That one has been says nothing
   * of those before it, which a dead member may hold until its lock expires.
   */
  boolean done(String group, Set<TopicPartition> partitions) {
    ListShareGroupOffsetsSpec which = new ListShareGroupOffsetsSpec().topicPartitions(partitions);
    Map<TopicPartition, SharePartitionOffsetInfo> states =
        ask(topics
                .admin()
                .listShareGroupOffsets(Map.of(group, which))
                .partitionsToOffsetInfo(group))
            .orElse(Map.of());
    return partitions.stream()
        .map(states::get)
        .allMatch(state -> state != null && state.lag().equals(Optional.of(0L)));
  }

  private static <T> Optional<T> ask(Future<T> call) {
    Clock.SYSTEM.after(REST).sleep();
    return AdminCalls.attempt(call, WAIT);
  }

  private Future<Void> alterStart(String group, AlterConfigOp.OpType how) {
    return topics
        .admin()
        .incrementalAlterConfigs(
            Map.of(
                new ConfigResource(ConfigResource.Type.GROUP, group),
                List.of(new AlterConfigOp(new ConfigEntry(START, "earliest"), how))))
        .all();
  }
}
