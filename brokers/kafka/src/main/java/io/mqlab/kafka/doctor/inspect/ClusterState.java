package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.kafka.admin.RunTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;

/**
 * The cluster as it stands at the end of a watch.
 *
 * @param layout the topics, by name
 * @param starts the logs' first offsets
 */
public record ClusterState(
    Map<String, TopicDescription> layout,
    Map<TopicPartition, Long> starts,
    Map<String, Observed<Map<String, String>>> settings,
    Map<TopicPartition, PartitionReassignment> moving) {

  public static ClusterState of(Admin admin, Collection<String> topics, Duration wait) {
    ClusterDescriber cluster = new ClusterDescriber(admin);
    Map<String, TopicDescription> layout = cluster.describe(topics, Clock.SYSTEM.after(wait));
    Map<TopicPartition, TopicPartitionInfo> led = RunTopics.byPartition(layout);
    led.values().removeIf(part -> ClusterDescriber.leader(part) == TopicSnapshot.NO_LEADER);
    return new ClusterState(
        layout,
        cluster.starts(led.keySet(), wait),
        cluster.settings(layout.keySet(), Clock.SYSTEM.after(wait)),
        cluster.reassignments(Clock.SYSTEM.after(wait)));
  }

  /**
   * Puts the topics together, so far without samples.
   *
   * @param unhealthyAtFirst the partitions that lacked a leader or a replica when the watch began
   */
  public List<TopicSnapshot> topics(
      OffsetTracker tracker,
      Set<TopicPartition> unhealthyAtFirst,
      Map<TopicPartition, Map<Integer, Long>> bytes) {
    List<TopicSnapshot> topics = new ArrayList<>();
    for (TopicDescription topic : layout.values()) {
      String name = topic.name();
      List<TopicSnapshot.Partition> partitions = new ArrayList<>();
      for (TopicPartitionInfo part : topic.partitions()) {
        TopicPartition partition = new TopicPartition(name, part.partition());
        PartitionReassignment move = moving.get(partition);
        partitions.add(
            new TopicSnapshot.Partition(
                part.partition(),
                ClusterDescriber.leader(part),
                part.replicas().stream()
                    .map(Node::id)
                    .filter(id -> move == null || !move.addingReplicas().contains(id))
                    .toList(),
                part.isr().stream().map(Node::id).toList(),
                move != null,
                !unhealthyAtFirst.contains(partition),
                Optional.ofNullable(starts.get(partition))
                    .flatMap(start -> tracker.offsets(partition, start)),
                bytes.getOrDefault(partition, Map.of())));
      }
      topics.add(
          new TopicSnapshot(
              name,
              topic.isInternal() || ClusterDescriber.internal(name),
              partitions,
              Objects.requireNonNull(settings.get(name)),
              Observed.missing("No messages were sampled.")));
    }
    return topics;
  }
}
