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
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;

/** Leaders on the user's cluster, as whichever broker answers has them. */
public final class AdminLeaders implements Leaders {
  private static final Duration WAIT = Duration.ofSeconds(2);

  private final RunTopics topics;
  private final Map<String, String> machines = new ConcurrentHashMap<>();

  public AdminLeaders(RunTopics topics) {
    this.topics = topics;
  }

  public static String nodeName(int brokerId) {
    return "broker " + brokerId;
  }

  @Override
  public Optional<View> look() {
    DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs((int) WAIT.toMillis());
    return AdminCalls.attempt(
            topics.admin().describeTopics(topics.names(), options).allTopicNames(), WAIT)
        .map(this::view);
  }

  private View view(Map<String, TopicDescription> described) {
    TopicPartitionInfo first =
        Objects.requireNonNull(described.get(topics.names().get(0))).partitions().get(0);
    return new View(
        led(first) ? nodeName(first.leader().id()) : null,
        Set.of(),
        names(first.replicas()),
        Set.copyOf(names(first.isr())),
        described.values().stream()
            .flatMap(topic -> topic.partitions().stream())
            .allMatch(it -> led(it) && it.isr().size() == it.replicas().size()));
  }

  @Override
  public List<String> members() {
    DescribeClusterOptions options = new DescribeClusterOptions().timeoutMs((int) WAIT.toMillis());
    Collection<Node> brokers =
        AdminCalls.attempt(topics.admin().describeCluster(options).nodes(), WAIT).orElse(List.of());
    brokers.forEach(node -> machines.put(nodeName(node.id()), node.host()));
    return names(brokers);
  }

  @Override
  public String machineOf(String node) {
    return machines.getOrDefault(node, node);
  }

  private static boolean led(TopicPartitionInfo partition) {
    return partition.leader() != null && partition.leader().id() >= 0;
  }

  private static List<String> names(Collection<Node> nodes) {
    return nodes.stream().map(node -> nodeName(node.id())).toList();
  }
}
