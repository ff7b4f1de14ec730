package io.mqlab.kafka.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Membership;
import io.mqlab.kafka.deploy.KafkaDeployment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** Changes the replicas of the run's topics on a started cluster, as an operator's tools would. */
public final class ReplicaChanges implements Membership {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private final Admin admin;
  private final List<String> topics;
  private final Map<TopicPartition, List<Integer>> beforeRemoval = new HashMap<>();

  public ReplicaChanges(Admin admin, List<String> topics) {
    this.admin = admin;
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
    describe(deadline)
        .orElse(Map.of())
        .forEach(
            (partition, info) -> {
              List<Integer> all = ids(info.replicas());
              List<Integer> rest =
                  all.stream().filter(id -> !KafkaDeployment.nodeName(id).equals(node)).toList();
              if (!rest.isEmpty() && rest.size() < all.size()) {
                beforeRemoval.put(partition, all);
                wanted.put(partition, rest);
              }
            });
    return reassign(wanted, deadline);
  }

  /** Kafka elects only the first replica, so the heir is put first. */
  @Override
  public Optional<String> moveLeadership(Deadline deadline) {
    TopicPartition first = new TopicPartition(topics.get(0), 0);
    Optional<TopicPartitionInfo> before = describe(deadline).map(all -> all.get(first));
    Optional<Integer> heir =
        before.stream()
            .flatMap(it -> it.isr().stream().filter(node -> !node.equals(it.leader())))
            .map(Node::id)
            .findFirst();
    if (heir.isEmpty()) {
      return Optional.of("no other replica was in sync");
    }
    List<Integer> order =
        Stream.concat(heir.stream(), ids(before.orElseThrow().replicas()).stream())
            .distinct()
            .toList();
    if (!apply(Map.of(first, order), deadline)) {
      return Optional.of("the order of the replicas could not be changed");
    }
    return until(
            deadline,
            () -> {
              AdminCalls.retry(
                  () -> admin.electLeaders(ElectionType.PREFERRED, Set.of(first)).partitions(),
                  deadline);
              return describe(deadline)
                  .map(all -> all.get(first))
                  .map(TopicPartitionInfo::leader)
                  .map(Node::id)
                  .equals(heir);
            })
        ? Optional.empty()
        : Optional.of(KafkaDeployment.nodeName(heir.get()) + " did not take over");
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
    return AdminCalls.retry(
                () -> admin.alterPartitionReassignments(request).all().thenApply(none -> true),
                deadline)
            .isPresent()
        && until(
            deadline,
            () ->
                describe(deadline)
                    .filter(
                        now ->
                            wanted.entrySet().stream()
                                .allMatch(it -> holds(now.get(it.getKey()), it.getValue())))
                    .isPresent());
  }

  private static boolean holds(@Nullable TopicPartitionInfo partition, List<Integer> replicas) {
    return partition != null
        && ids(partition.replicas()).equals(replicas)
        && ids(partition.isr()).containsAll(replicas);
  }

  private Optional<Map<TopicPartition, TopicPartitionInfo>> describe(Deadline deadline) {
    return AdminCalls.retry(() -> admin.describeTopics(topics).allTopicNames(), deadline)
        .map(
            described -> {
              Map<TopicPartition, TopicPartitionInfo> all = new HashMap<>();
              described.forEach(
                  (topic, it) ->
                      it.partitions()
                          .forEach(
                              info -> all.put(new TopicPartition(topic, info.partition()), info)));
              return all;
            });
  }

  private static boolean until(Deadline deadline, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      if (deadline.passed()) {
        return false;
      }
      deadline.atMost(BETWEEN_LOOKS).sleep();
    }
    return true;
  }

  private static List<Integer> ids(List<Node> nodes) {
    return nodes.stream().map(Node::id).toList();
  }
}
