package io.mqlab.kafka.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.client.ConsumerGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Finds the ends of the partitions, up to which the groups must read. */
public record DrainGoals(RunTopics topics, List<ConsumerGroup> groups) {
  private static final Duration QUIET_TIME = Duration.ofSeconds(3);

  /** The ends that the brokers report. It writes nothing. */
  public Optional<DrainGoal> offered(Deadline deadline) {
    return topics
        .offsets(OffsetSpec.latest(), deadline)
        .map(ends -> goal(ends, ConsumerGroup::reached));
  }

  /** A marker behind all that was acknowledged. */
  public Optional<DrainGoal> certain(Deadline deadline) {
    if (!topics.clients().confirmsSends() && !quiet(deadline)) {
      return Optional.empty();
    }
    return topics
        .partitions(deadline)
        .flatMap(all -> new Probes(topics).writeEndMarkers(all, deadline))
        .map(this::beyond);
  }

  private DrainGoal beyond(Map<TopicPartition, Long> markers) {
    DrainGoal passed = goal(markers, ConsumerGroup::passed);
    return group ->
        passed.reachedBy(group)
            && (!topics.clients().sharesRecords()
                || new ShareGroups(topics).done(topics.clients().groupId(group), markers.keySet()));
  }

  private DrainGoal goal(
      Map<TopicPartition, Long> ends, BiPredicate<ConsumerGroup, Map<TopicPartition, Long>> met) {
    groups.forEach(group -> group.await(ends.keySet()));
    return group -> met.test(groups.get(group), ends);
  }

  /** With acks=0, "acknowledged" requests may lie in a socket, where a marker could pass them. */
  private boolean quiet(Deadline deadline) {
    Optional<Map<TopicPartition, Long>> before = topics.offsets(OffsetSpec.latest(), deadline);
    deadline.atMost(QUIET_TIME).sleep();
    return topics.clients().scenario().topics() instanceof Topics.Existing
        || (before.isPresent() && before.equals(topics.offsets(OffsetSpec.latest(), deadline)));
  }
}
