package io.mqlab.kafka.admin;

import io.mqlab.api.broker.Leaders;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;

/** Leaders on the user's cluster, as whichever broker answers has them. */
public final class AdminLeaders implements Leaders {
  private static final Duration WAIT = Duration.ofSeconds(2);

  private final Admin admin;
  private final List<String> topics;
  private final Map<String, String> machines = new ConcurrentHashMap<>();

  public AdminLeaders(Admin admin, List<String> topics) {
    this.admin = admin;
    this.topics = topics;
  }

  public static String nodeName(int brokerId) {
    return "broker " + brokerId;
  }

  @Override
  public Optional<View> look() {
    Map<String, TopicDescription> described;
    try {
      DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs((int) WAIT.toMillis());
      described = AdminCalls.await(admin.describeTopics(topics, options).allTopicNames(), WAIT);
    } catch (KafkaException e) {
      return Optional.empty();
    }
    TopicPartitionInfo first =
        Objects.requireNonNull(described.get(topics.get(0))).partitions().get(0);
    return Optional.of(
        new View(
            led(first) ? nodeName(first.leader().id()) : null,
            Set.of(),
            names(first.replicas()),
            Set.copyOf(names(first.isr())),
            described.values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .allMatch(it -> led(it) && it.isr().size() == it.replicas().size())));
  }

  @Override
  public List<String> members() {
    try {
      Collection<Node> brokers =
          AdminCalls.await(
              admin
                  .describeCluster(new DescribeClusterOptions().timeoutMs((int) WAIT.toMillis()))
                  .nodes(),
              WAIT);
      brokers.forEach(node -> machines.put(nodeName(node.id()), node.host()));
      return names(List.copyOf(brokers));
    } catch (KafkaException e) {
      return List.of();
    }
  }

  @Override
  public String machineOf(String node) {
    return machines.getOrDefault(node, node);
  }

  private static boolean led(TopicPartitionInfo partition) {
    return partition.leader() != null && partition.leader().id() >= 0;
  }

  private static List<String> names(List<Node> nodes) {
    return nodes.stream().map(node -> nodeName(node.id())).toList();
  }
}
