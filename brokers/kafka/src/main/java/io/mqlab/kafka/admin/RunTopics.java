package io.mqlab.kafka.admin;

import io.mqlab.ability.Sharing;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.settings.ReplicaAssignment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topics of one run. It deletes only those that it set out to create. */
public final class RunTopics {
  private static final Duration CALL_TIME = Duration.ofSeconds(60);
  private static final Duration QUESTION_TIME = Duration.ofSeconds(10);
  // A controller takes at most 10,000 records in one request.
  private static final int PARTITIONS_PER_REQUEST = 2000;
  // The transactions workload has outputs and inputs.
  private static final int PIPELINE_TOPICS = 2;
  private static final Set<String> NOTABLE =
      Set.of(
          "min.insync.replicas",
          "unclean.leader.election.enable",
          "cleanup.policy",
          "retention.ms",
          "retention.bytes",
          "flush.messages",
          "compression.type",
          "max.message.bytes");

  private final Admin admin;
  private final Scenario scenario;
  private final List<String> names;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final List<TopicPartition> firstPartitions = new ArrayList<>();
  private final Set<TopicPartition> partitions = ConcurrentHashMap.newKeySet();
  private final List<String> created = new ArrayList<>();
  private final Map<String, String> settings = new TreeMap<>();

  public RunTopics(Admin admin, Scenario scenario, String runName) {
    this.admin = admin;
    this.scenario = scenario;
    this.names =
        scenario.topics() instanceof Topics.Existing existing
            ? List.of(existing.name())
            : IntStream.range(0, scenario.queues() ? scenario.topics().count() : PIPELINE_TOPICS)
                .mapToObj(n -> runName + "-" + n)
                .toList();
    names.forEach(name -> indexes.put(name, indexes.size()));
  }

  /** Creates the topics, or finds the user's or those of the process that owns them. */
  public void prepare(int brokers, Optional<Sharing.Role> role) {
    if (scenario.topics() instanceof Topics.Created wanted) {
      if (role.equals(Optional.of(Sharing.Role.PARTICIPANT))) {
        visit(wanted);
      } else {
        create(wanted, wanted.replicasOn(brokers), role.isPresent());
      }
    } else {
      find(names.get(0));
    }
    readSettings();
  }

  public List<String> names() {
    return names;
  }

  public int indexOf(String topic) {
    return Objects.requireNonNull(indexes.get(topic), topic);
  }

  /** Those that the run began with, topic by topic. Anyone may add more while it runs. */
  public List<TopicPartition> firstPartitions() {
    return firstPartitions;
  }

  /** Takes a client's word that these exist, since the broker that is asked may be behind. */
  public void heardOf(Collection<TopicPartition> some) {
    partitions.addAll(some);
  }

  /** All that the topics have now; empty if the cluster does not say in time. */
  public Optional<Set<TopicPartition>> partitions(Deadline deadline) {
    return AdminCalls.retry(() -> admin.describeTopics(names).allTopicNames(), deadline)
        .map(
            described -> {
              described.forEach(
                  (name, topic) -> heardOf(numbered(name, topic.partitions().size())));
              return knownPartitions();
            });
  }

  /** All that have been heard of so far. */
  public Set<TopicPartition> knownPartitions() {
    return Set.copyOf(partitions);
  }

  /** As the broker reports them, where it lets mqlab ask. */
  public Map<String, String> settings() {
    return settings;
  }

  /** The offsets of all the partitions that the topics have now. */
  public Optional<Map<TopicPartition, Long>> offsets(OffsetSpec which, Deadline deadline) {
    return partitions(deadline).flatMap(all -> offsets(all, which, deadline));
  }

  public Optional<Map<TopicPartition, Long>> offsets(
      Collection<TopicPartition> where, OffsetSpec which, Deadline deadline) {
    Map<TopicPartition, OffsetSpec> question = new HashMap<>();
    where.forEach(partition -> question.put(partition, which));
    return AdminCalls.retry(() -> admin.listOffsets(question).all(), deadline)
        .map(RunTopics::offsetsOf);
  }

  /** The size of the largest replica of each partition, added up. */
  OptionalLong storedBytes(Deadline deadline) {
    try {
      List<Integer> brokers =
          AdminCalls.await(admin.describeCluster().nodes(), deadline.remaining()).stream()
              .map(Node::id)
              .toList();
      Map<TopicPartition, Long> sizes = new HashMap<>();
      AdminCalls.await(admin.describeLogDirs(brokers).allDescriptions(), deadline.remaining())
          .values()
          .stream()
          .flatMap(folders -> folders.values().stream())
          .forEach(
              folder ->
                  folder
                      .replicaInfos()
                      .forEach(
                          (partition, replica) ->
                              sizes.merge(partition, replica.size(), Math::max)));
      sizes.keySet().removeIf(partition -> !indexes.containsKey(partition.topic()));
      return sizes.keySet().containsAll(partitions)
          ? OptionalLong.of(sizes.values().stream().mapToLong(it -> it).sum())
          : OptionalLong.empty();
    } catch (KafkaException notAllowed) {
      return OptionalLong.empty();
    }
  }

  /** Deletes what was created, and returns the names of any that may be left. */
  public List<String> delete(Deadline deadline) {
    List<String> left = new ArrayList<>();
    admin
        .deleteTopics(created)
        .topicNameValues()
        .forEach(
            (name, deletion) -> {
              try {
                AdminCalls.await(deletion, deadline.remaining());
              } catch (UnknownTopicOrPartitionException neverMade) {
                // Its creation failed.
              } catch (KafkaException e) {
                left.add("topic " + name);
              }
            });
    return left;
  }

  private void visit(Topics.Created wanted) {
    String last = names.get(names.size() - 1);
    try {
      TopicDescription topic =
          Objects.requireNonNull(
              AdminCalls.await(admin.describeTopics(List.of(last)).allTopicNames(), QUESTION_TIME)
                  .get(last));
      recordShape(wanted.partitions(), topic.partitions().get(0).replicas().size());
    } catch (UnknownTopicOrPartitionException e) {
      throw new Sharing.Absent();
    } catch (KafkaException e) {
      throw new CannotRunException(
          "cannot look at the topic '" + last + "': " + ClientErrors.describe(e) + ".", e);
    }
    names.forEach(name -> addPartitions(name, wanted.partitions()));
  }

  private void create(Topics.Created wanted, int usualReplicas, boolean shared) {
    Map<String, String> config = new HashMap<>(scenario.settings().in(Scope.TOPIC));
    Optional<List<Integer>> brokers =
        Optional.ofNullable(config.get(ReplicaAssignment.KEY)).map(ReplicaAssignment::parse);
    int replicas = brokers.map(List::size).orElse(usualReplicas);
    if (!scenario.settings().in(Scope.BROKER).containsKey("min.insync.replicas")) {
      config.putIfAbsent("min.insync.replicas", Integer.toString(Math.min(2, replicas)));
    }
    config.forEach((key, value) -> settings.put("topic." + key, value));
    config.remove(ReplicaAssignment.KEY);
    recordShape(wanted.partitions(), replicas);
    int perRequest = Math.max(1, PARTITIONS_PER_REQUEST / wanted.partitions());
    for (int from = 0; from < names.size(); from += perRequest) {
      List<String> batch = names.subList(from, Math.min(names.size(), from + perRequest));
      List<NewTopic> topics =
          batch.stream()
              .map(
                  name ->
                      brokers
                          .map(ids -> placed(name, wanted.partitions(), ids))
                          .orElseGet(
                              () -> new NewTopic(name, wanted.partitions(), (short) replicas))
                          .configs(config))
              .toList();
      try {
        created.addAll(batch);
        AdminCalls.await(admin.createTopics(topics).all(), CALL_TIME);
      } catch (KafkaException e) {
        if (shared && e instanceof TopicExistsException) {
          // The user chose this run's id, and another process may have been given it too.
          created.removeAll(batch);
        }
        throw creationFailed(e, batch);
      }
    }
    names.forEach(name -> addPartitions(name, wanted.partitions()));
  }

  private static NewTopic placed(String name, int partitions, List<Integer> brokers) {
    return new NewTopic(
        name,
        IntStream.range(0, partitions).boxed().collect(Collectors.toMap(it -> it, it -> brokers)));
  }

  private MqlabException creationFailed(KafkaException error, List<String> batch) {
    String message = "the broker would not create a topic: " + ClientErrors.describe(error) + ".";
    if (ClientErrors.isDenial(error)) {
      created.removeAll(batch);
      return new CannotRunException(message + " Give --topic to use an existing one.", error);
    }
    return error instanceof InvalidConfigurationException
            || error instanceof InvalidReplicationFactorException
            || error instanceof PolicyViolationException
        ? new BadInputException(message, error)
        : new CannotRunException(message, error);
  }

  private void find(String name) {
    try {
      TopicDescription topic =
          Objects.requireNonNull(
              AdminCalls.await(admin.describeTopics(names).allTopicNames(), QUESTION_TIME)
                  .get(name));
      if (topic.isInternal() && scenario.load().producers() > 0) {
        throw new BadInputException("'" + name + "' is one of Kafka's own topics.");
      }
      addPartitions(name, topic.partitions().size());
      recordShape(topic.partitions().size(), topic.partitions().get(0).replicas().size());
    } catch (UnknownTopicOrPartitionException | InvalidTopicException e) {
      throw new BadInputException(
          "the cluster has no topic '" + name + "'. Leave out --topic, and mqlab makes its own.",
          e);
    } catch (KafkaException e) {
      throw new CannotRunException(
          "cannot look at the topic '" + name + "': " + ClientErrors.describe(e) + ".", e);
    }
  }

  private void readSettings() {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, names.get(0));
    Deadline deadline = Clock.SYSTEM.after(QUESTION_TIME);
    while (!deadline.passed()) {
      try {
        Map<ConfigResource, Config> answer =
            AdminCalls.await(admin.describeConfigs(List.of(topic)).all(), deadline.remaining());
        for (ConfigEntry entry : Objects.requireNonNull(answer.get(topic)).entries()) {
          if (entry.value() != null
              && (NOTABLE.contains(entry.name())
                  || entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)) {
            settings.put("topic." + entry.name(), entry.value());
          }
        }
        return;
      } catch (UnknownTopicOrPartitionException notSpreadYet) {
        deadline.atMost(Duration.ofMillis(50)).sleep();
      } catch (KafkaException notAllowed) {
        return;
      }
    }
  }

  private void recordShape(int partitionCount, int replicas) {
    settings.put("topic.partitions", Integer.toString(partitionCount));
    settings.put("topic.replication.factor", Integer.toString(replicas));
  }

  private void addPartitions(String topic, int count) {
    firstPartitions.addAll(numbered(topic, count));
    heardOf(numbered(topic, count));
  }

  private static List<TopicPartition> numbered(String topic, int count) {
    return IntStream.range(0, count).mapToObj(index -> new TopicPartition(topic, index)).toList();
  }

  private static Map<TopicPartition, Long> offsetsOf(
      Map<TopicPartition, ListOffsetsResultInfo> answer) {
    return answer.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }
}
