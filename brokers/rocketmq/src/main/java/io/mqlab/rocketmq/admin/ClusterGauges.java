package io.mqlab.rocketmq.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.Deadline;
import io.mqlab.api.Units;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.rocketmq.client.ConsumerGroup;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** The brokers' own figures, and the groups' backlogs. */
public final class ClusterGauges implements Gauges {
  private static final Duration READ_TIME = Duration.ofSeconds(2);
  private static final Pattern CAPACITY =
      Pattern.compile("Total : ([\\d.,]+ [KMGT]?i?B), Free : ([\\d.,]+ [KMGT]?i?B)");
  // On a disk fuller than 85% a broker starts to delete anyone's messages, read or not.
  private static final double KEPT_FREE = 0.15;

  private final AdminClient admin;
  private final QueueNumbers numbers;
  private final List<ConsumerGroup> groups;

  private final List<String> brokerNames;
  private final Map<String, String> nodeNames;
  private final Counters counters = new Counters(Clock.SYSTEM);
  private final Set<String> releases = ConcurrentHashMap.newKeySet();

  public ClusterGauges(
      AdminClient admin,
      QueueNumbers numbers,
      List<ConsumerGroup> groups,
      List<String> brokerNames,
      Map<String, String> nodeNames) {
    this.admin = admin;
    this.numbers = numbers;
    this.groups = groups;

    this.brokerNames = brokerNames;
    this.nodeNames = nodeNames;
  }

  @Override
  public Map<String, Double> read() {
    Map<String, Double> readings = new HashMap<>();
    numbers
        .spans(admin, Clock.SYSTEM.after(READ_TIME))
        .ifPresent(spans -> addTopics(spans, readings));
    readings.putAll(readNodes());
    return readings;
  }

  public Map<String, Double> readNodes() {
    Map<String, Double> readings = new HashMap<>();
    Deadline deadline = Clock.SYSTEM.after(READ_TIME);
    Map<String, BrokerData> listed = admin.brokers().orElse(Map.of());
    brokerNames.stream()
        .flatMap(name -> Stream.ofNullable(listed.get(name)))
        .flatMap(broker -> AdminClient.replicas(broker).stream())
        .takeWhile(unused -> !deadline.passed())
        .forEach(address -> readNode(address, readings));
    return readings;
  }

  private void readNode(String address, Map<String, Double> readings) {
    Map<String, String> facts =
        admin
            .ask(api -> api.getBrokerRuntimeInfo(address, AdminClient.POLL_MS).getTable())
            .orElseGet(HashMap::new);
    addNode(nodeNames.getOrDefault(address, address), facts, readings);
    release(facts).ifPresent(releases::add);
  }

  /** All that the replicas have run so far. It grows in an upgrade. */
  public Set<String> releases() {
    return releases;
  }

  public static Optional<String> release(Map<String, String> facts) {
    return Optional.ofNullable(facts.get("brokerVersionDesc"))
        .map(it -> it.replaceFirst("^V", "").replace('_', '.'));
  }

  private void addTopics(Map<MessageQueue, TopicOffset> spans, Map<String, Double> readings) {
    counters.putRate(
        readings,
        Gauge.MESSAGES_IN.of("topics"),
        spans.values().stream().mapToDouble(TopicOffset::getMaxOffset).sum());
    for (int number = 0; number < groups.size(); number++) {
      ConsumerGroup group = groups.get(number);
      double backlog = 0;
      for (Map.Entry<MessageQueue, TopicOffset> span : spans.entrySet()) {
        backlog +=
            (double) Math.max(0, span.getValue().getMaxOffset() - group.position(span.getKey()));
      }
      readings.put(Gauge.BACKLOG.of("group " + number), backlog);
    }
  }

  public static void addNode(String node, Map<String, String> facts, Map<String, Double> readings) {
    String start = facts.get("commitLogMinOffset");
    String end = facts.get("commitLogMaxOffset");
    if (start != null && end != null) {
      readings.put(
          Gauge.DISK.of(node), Double.parseDouble(end) - Math.max(0, Double.parseDouble(start)));
    }
    Matcher disk = CAPACITY.matcher(facts.getOrDefault("commitLogDirCapacity", ""));
    if (disk.find()) {
      readings.put(
          Gauge.DISK_FREE.of(node),
          Math.max(0, bytes(disk.group(2)) - KEPT_FREE * bytes(disk.group(1))));
    }
  }

  /** The broker writes it in its own locale. */
  private static double bytes(String size) {
    return (double) Units.bytes(size.replace(',', '.'));
  }
}
