package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Version;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/** Asks the cluster what it holds. None of these calls creates a topic. */
public record ClusterDescriber(Admin admin) {
  private static final int TOPICS_PER_REQUEST = 1000;
  private static final List<String> SETTINGS =
      List.of("segment.bytes", "cleanup.policy", "compression.type");

  /** Redpanda takes these and ignores them: Raft elects its leaders, and it syncs by default. */
  private static final List<String> OF_KAFKAS_REPLICATION =
      List.of("min.insync.replicas", "unclean.leader.election.enable", "flush.messages");

  /** The first level of the feature metadata.version in each release. */
  private static final NavigableMap<Integer, String> RELEASES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry(4, "3.3"),
              Map.entry(8, "3.4"),
              Map.entry(9, "3.5"),
              Map.entry(12, "3.6"),
              Map.entry(15, "3.7"),
              Map.entry(20, "3.8"),
              Map.entry(21, "3.9"),
              Map.entry(22, "4.0"),
              Map.entry(26, "4.1"),
              Map.entry(28, "4.2"),
              Map.entry(30, "4.3"),
              Map.entry(31, "4.4")));

  Observed<Set<String>> topicNames(Deadline deadline) {
    return AdminQuery.ask(
        admin.listTopics(new ListTopicsOptions().listInternal(true)).names(),
        deadline,
        "the list of topics",
        "Describe on each");
  }

  /** Without those that were deleted meanwhile, or that are not answered for. */
  Map<String, TopicDescription> describe(Collection<String> names, Deadline deadline) {
    Map<String, TopicDescription> topics = new TreeMap<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, call) -> AdminQuery.maybe(call, deadline).ifPresent(it -> topics.put(name, it)));
    return topics;
  }

  Map<String, Observed<Map<String, String>>> settings(
      Collection<String> topics, Deadline deadline) {
    List<ConfigResource> all =
        topics.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
    List<String> used =
        settingsUsedBy(AdminQuery.maybe(admin.describeCluster().clusterId(), deadline).orElse(""));
    Map<String, Observed<Map<String, String>>> settings = new HashMap<>();
    for (int from = 0; from < all.size(); from += TOPICS_PER_REQUEST) {
      List<ConfigResource> some =
          all.subList(from, Math.min(all.size(), from + TOPICS_PER_REQUEST));
      for (var call : admin.describeConfigs(some).values().entrySet()) {
        Observed<Config> config =
            AdminQuery.ask(
                call.getValue(), deadline, "the topics' settings", "DescribeConfigs on each");
        settings.put(call.getKey().name(), config.map(it -> values(it, used)));
      }
    }
    return settings;
  }

  Optional<String> brokerSetting(int id, String name, Deadline deadline) {
    ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, String.valueOf(id));
    return AdminQuery.maybe(admin.describeConfigs(List.of(broker)).all(), deadline)
        .map(all -> all.get(broker))
        .map(config -> config.get(name))
        .map(ConfigEntry::value);
  }

  /** The topics' settings that mean something to the cluster with this id. */
  public static List<String> settingsUsedBy(String clusterId) {
    return Stream.of(
            SETTINGS,
            TopicSnapshot.TIERING,
            clusterId.startsWith("redpanda.") ? List.<String>of() : OF_KAFKAS_REPLICATION)
        .flatMap(List::stream)
        .toList();
  }

  private static Map<String, String> values(Config config, List<String> used) {
    return config.entries().stream()
        .filter(entry -> used.contains(entry.name()) && entry.value() != null)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions, Duration wait) {
    return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED, wait);
  }

  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions, Duration wait) {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED, wait);
  }

  /** The ends of the finished transactions. */
  Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions, Duration wait) {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED, wait);
  }

  /** The offsets of those partitions that answer in time. */
  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions,
      OffsetSpec which,
      IsolationLevel isolation,
      Duration wait) {
    Deadline deadline = Clock.SYSTEM.after(wait);
    Map<TopicPartition, OffsetSpec> question = new HashMap<>();
    partitions.forEach(partition -> question.put(partition, which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    if (!question.isEmpty()) {
      ListOffsetsResult answers =
          admin.listOffsets(
              question, new ListOffsetsOptions(isolation).timeoutMs(AdminQuery.millis(deadline)));
      for (TopicPartition partition : partitions) {
        AdminQuery.maybe(answers.partitionResult(partition), deadline)
            .filter(answer -> answer.offset() >= 0)
            .ifPresent(answer -> offsets.put(partition, answer.offset()));
      }
    }
    return offsets;
  }

  Map<TopicPartition, PartitionReassignment> reassignments(Deadline deadline) {
    return AdminQuery.maybe(admin.listPartitionReassignments().reassignments(), deadline)
        .orElse(Map.of());
  }

  Map<Integer, Observed<Map<String, LogDirDescription>>> disks(
      List<Node> brokers, Deadline deadline) {
    Map<Integer, Observed<Map<String, LogDirDescription>>> disks = new TreeMap<>();
    List<Integer> ids = brokers.stream().map(Node::id).toList();
    var options = new DescribeLogDirsOptions().timeoutMs(AdminQuery.millis(deadline));
    for (var call : admin.describeLogDirs(ids, options).descriptions().entrySet()) {
      disks.put(
          call.getKey(),
          AdminQuery.ask(
              call.getValue(), deadline, "the brokers' disks", "Describe on the cluster"));
    }
    return disks;
  }

  Observed<Map<String, Short>> features(Deadline deadline) {
    return AdminQuery.ask(
            admin.describeFeatures().featureMetadata(), deadline, "its features", "a login")
        .map(
            all ->
                all.finalizedFeatures().entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            Map.Entry::getKey, it -> it.getValue().maxVersionLevel())));
  }

  /** No request gives the release, so this is the newest that the broker shows signs of. */
  Optional<Version> version(int broker, Deadline deadline) {
    String protocol = "inter.broker.protocol.version";
    return AdminQuery.maybe(admin.describeFeatures().featureMetadata(), deadline)
        .map(features -> features.supportedFeatures().get("metadata.version"))
        .map(levels -> RELEASES.floorEntry((int) levels.maxVersion()))
        .map(Map.Entry::getValue)
        .or(() -> brokerSetting(broker, protocol, deadline))
        .flatMap(Version::parse);
  }

  static int leader(TopicPartitionInfo part) {
    return part.leader() == null
        ? TopicSnapshot.NO_LEADER
        : Math.max(TopicSnapshot.NO_LEADER, part.leader().id());
  }

  /** By custom, a leading underscore marks the topics of Kafka's own parts and of add-ons. */
  public static boolean internal(String topic) {
    return topic.startsWith("_");
  }
}
