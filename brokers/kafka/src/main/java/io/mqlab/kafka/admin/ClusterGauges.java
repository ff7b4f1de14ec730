package io.mqlab.kafka.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.kafka.client.ConsumerGroup;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.DescribeLogDirsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** What the admin API and the run's own clients show: traffic, backlog, disk use and quotas. */
public final class ClusterGauges implements Gauges {
  private static final Duration WAIT = Duration.ofMillis(1500);
  private static final int MOST_BACKLOGS = 24;
  // Asking may take at most a twentieth of the time, or it would disturb a large cluster.
  private static final int REST_FOR_EACH_MOMENT_ASKING = 20;
  private static final Duration LONGEST_REST = Duration.ofSeconds(5);

  private final RunTopics topics;
  private final List<ConsumerGroup> groups;
  private final Map<Integer, String> brokers;

  private final Counters counters = new Counters(Clock.SYSTEM);
  private Deadline nextDiskReading = Clock.SYSTEM.after(Duration.ZERO);
  private Map<String, Double> disks = Map.of();

  public ClusterGauges(RunTopics topics, List<ConsumerGroup> groups, Map<Integer, String> brokers) {

    this.topics = topics;
    this.groups = groups;
    this.brokers = brokers;
  }

  @Override
  public Map<String, Double> read() {
    Map<String, Double> readings = new HashMap<>();
    Optional<Map<TopicPartition, Long>> ends =
        topics.offsets(topics.knownPartitions(), OffsetSpec.latest(), Clock.SYSTEM.after(WAIT));
    if (ends.isPresent()) {
      double total = (double) ends.get().values().stream().mapToLong(it -> it).sum();
      counters.putRate(readings, Gauge.MESSAGES_IN.of("topics"), total);
      IntStream.range(0, groups.size()).forEach(group -> addBacklog(group, ends.get(), readings));
    }
    if (nextDiskReading.passed()) {
      long began = Clock.SYSTEM.nanos();
      disks = readDisks();
      // The backlog of a partition that no consumer has found yet counts too.
      topics.partitions(Clock.SYSTEM.after(WAIT));
      Duration took = Duration.ofNanos(Clock.SYSTEM.nanos() - began);
      nextDiskReading =
          Clock.SYSTEM
              .after(took.multipliedBy(REST_FOR_EACH_MOMENT_ASKING))
              .atMost(LONGEST_REST.plus(took.multipliedBy(4)));
    }
    readings.putAll(disks);
    return readings;
  }

  /** By the consumers' positions, since commits lag them by seconds. Too many are added up. */
  private void addBacklog(int group, Map<TopicPartition, Long> ends, Map<String, Double> readings) {
    boolean byTopic =
        topics.names().size() > 1 && groups.size() * topics.names().size() <= MOST_BACKLOGS;
    String reader = groups.size() <= MOST_BACKLOGS ? "group " + group : "all groups";
    ends.forEach(
        (partition, end) -> {
          long position =
              groups.get(group).position(partition).orElse(topics.firstOffset(partition));
          String subject =
              byTopic ? reader + ", topic " + topics.indexOf(partition.topic()) : reader;
          readings.merge(
              Gauge.BACKLOG.of(subject), (double) Math.max(0, end - position), Double::sum);
        });
  }

  private Map<String, Double> readDisks() {
    Map<String, Double> readings = new HashMap<>();
    Deadline deadline = Clock.SYSTEM.after(WAIT);
    DescribeLogDirsOptions options = new DescribeLogDirsOptions().timeoutMs((int) WAIT.toMillis());
    DescribeLogDirsResult answers = topics.admin().describeLogDirs(brokers.keySet(), options);
    // A broker that is down or will not say is left out, which a chart shows as a gap.
    brokers.forEach(
        (id, name) ->
            AdminCalls.attempt(
                    Objects.requireNonNull(answers.descriptions().get(id)), deadline.remaining())
                .ifPresent(folders -> DiskGauges.put(name, folders.values(), readings)));
    return readings;
  }
}
