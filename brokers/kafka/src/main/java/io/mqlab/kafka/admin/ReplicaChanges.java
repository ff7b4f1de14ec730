package io.mqlab.kafka.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Membership;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** Changes the replicas of the run's topics on a started cluster, as an operator's tools would. */
public final class ReplicaChanges implements Membership {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  private final RunTopics topics;
  private final Map<TopicPartition, List<Integer>> beforeRemoval = new HashMap<>();

  public ReplicaChanges(RunTopics topics) {
    this.topics = topics;
  }

  @Override
  public Optional<String> add(String node, Deadline deadline) {
    return reassign(beforeRemoval, deadline);
  }

  @Override
  public Optional<String> remove(String node, Deadline deadline) {
    Map<TopicPartition, List<Integer>> wanted = new HashMap<>();
    beforeRemoval.clear();
    for (Map.Entry<TopicPartition, TopicPartitionInfo> partition :
        topics.describe(deadline).orElse(Map.of()).entrySet()) {
      List<Integer> all = ids(partition.getValue().replicas());
      List<Integer> rest =
          all.stream().filter(id -> !NodeLeaders.nodeName(id).equals(node)).toList();
      if (!rest.isEmpty() && rest.size() < all.size()) {
        beforeRemoval.put(partition.getKey(), all);
        wanted.put(partition.getKey(), rest);
      }
    }
    return reassign(wanted, deadline);
  }

  /** Kafka elects only the first replica, so the successor is put first. */
  @Override
  public Optional<String> moveLeadership(Deadline deadline) {
    TopicPartition first = new TopicPartition(topics.names().get(0), 0);
    Optional<TopicPartitionInfo> before = topics.describe(deadline).map(all -> all.get(first));
    Optional<Integer> successor =
        before.stream()
            .flatMap(it -> it.isr().stream().filter(node -> !node.equals(it.leader())))
            .map(Node::id)
            .findFirst();
    if (successor.isEmpty()) {
      return Optional.of("no other replica was in sync");
    }
    List<Integer> order =
        Stream.concat(successor.stream(), ids(before.orElseThrow().replicas()).stream())
            .distinct()
            .toList();
    if (!apply(Map.of(first, order), deadline)) {
      return Optional.of("the order of the replicas could not be changed");
    }
    return deadline.await(POLL_INTERVAL, () -> elect(first, deadline).equals(successor))
        ? Optional.empty()
        : Optional.of(NodeLeaders.nodeName(successor.get()) + " did not take over");
  }

  /** Calls an election, and returns who leads then. */
  private Optional<Integer> elect(TopicPartition partition, Deadline deadline) {
    AdminCalls.retry(
        () -> topics.admin().electLeaders(ElectionType.PREFERRED, Set.of(partition)).partitions(),
        deadline);
    return topics
        .describe(deadline)
        .map(all -> all.get(partition))
        .map(TopicPartitionInfo::leader)
        .map(Node::id);
  }

  private Optional<String> reassign(Map<TopicPartition, List<Integer>> wanted, Deadline deadline) {
    if (wanted.isEmpty()) {
      return Optional.of("it was not seen to hold a replica that could be spared");
    }
    return apply(wanted, deadline)
        ? Optional.empty()
        : Optional.of("the reassignment did not finish");
  }

  private boolean apply(Map<TopicPartition, List<Integer>> wanted, Deadline deadline) {
    Map<TopicPartition, Optional<NewPartitionReassignment>> request = new HashMap<>();
    wanted.forEach(
        (partition, ids) -> request.put(partition, Optional.of(new NewPartitionReassignment(ids))));
    Supplier<Future<Boolean>> call =
        () -> topics.admin().alterPartitionReassignments(request).all().thenApply(none -> true);
    return AdminCalls.retry(call, deadline).isPresent()
        && deadline.await(POLL_INTERVAL, () -> allHold(wanted, deadline));
  }

  private boolean allHold(Map<TopicPartition, List<Integer>> wanted, Deadline deadline) {
    Map<TopicPartition, TopicPartitionInfo> now = topics.describe(deadline).orElse(Map.of());
    return wanted.entrySet().stream().allMatch(it -> holds(now.get(it.getKey()), it.getValue()));
  }

  private static boolean holds(@Nullable TopicPartitionInfo partition, List<Integer> replicas) {
    return partition != null
        && ids(partition.replicas()).equals(replicas)
        && ids(partition.isr()).containsAll(replicas);
  }

  private static List<Integer> ids(List<Node> nodes) {
    return nodes.stream().map(Node::id).toList();
  }
}
