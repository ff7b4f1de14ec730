package io.mqlab.kafka.admin;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.OtherConsumers;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.files.BrokerSetting;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.ReplicaAssignment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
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
  private final ClientSettings clients;
  private final Scenario scenario;
  private final List<String> names;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final List<TopicPartition> firstPartitions = new ArrayList<>();
  private final Set<TopicPartition> partitions = ConcurrentHashMap.newKeySet();
  private final Map<TopicPartition, Long> firstOffsets = new HashMap<>();
  private final List<String> created = new ArrayList<>();
  private final Map<String, String> settings = new TreeMap<>();

  public RunTopics(Admin admin, ClientSettings clients) {
    this.admin = admin;
    this.clients = clients;
    this.scenario = clients.scenario();
    int count = scenario.queues() ? scenario.topics().count() : PIPELINE_TOPICS;
    this.names = RunNames.topics(scenario, clients.runName(), count);
    names.forEach(name -> indexes.put(name, indexes.size()));
  }

  /** Creates the topics, or finds the user's or those of the process that owns them. */
  public void prepare(int brokers, Sharing.Role role) {
    boolean participant = role == Sharing.Role.PARTICIPANT;
    if (scenario.topics() instanceof Topics.Created wanted && !participant) {
      create(wanted, wanted.replicasOn(brokers), role.shared());
    } else {
      find();
    }
    readSettings();
    if (!participant) {
      OtherConsumers.check(scenario, () -> new TopicReaders(admin).of(names.get(0)));
    }
  }

  /** Reading starts at the end of what the user's topic already holds, unless that is the job. */
  public void findFirstOffsets(Deadline deadline) {
    OffsetSpec from = scenario.load().producers() > 0 ? OffsetSpec.latest() : OffsetSpec.earliest();
    firstOffsets.putAll(
        offsets(firstPartitions, from, deadline)
            .orElseThrow(
                () -> new CannotRunException("some partitions have no leader that answers.")));
  }

  public Map<TopicPartition, Long> firstOffsets() {
    return firstOffsets;
  }

  /** Where the run's part begins. All of a partition that was added later is the run's. */
  public long firstOffset(TopicPartition partition) {
    return firstOffsets.getOrDefault(partition, 0L);
  }

  public Admin admin() {
    return admin;
  }

  public ClientSettings clients() {
    return clients;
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
    Optional<Set<TopicPartition>> described = describe(deadline).map(Map::keySet);
    described.ifPresent(this::heardOf);
    return described.map(any -> knownPartitions());
  }

  Optional<Map<TopicPartition, TopicPartitionInfo>> describe(Deadline deadline) {
    return AdminCalls.retry(() -> admin.describeTopics(names).allTopicNames(), deadline)
        .map(RunTopics::byPartition);
  }

  public static Map<TopicPartition, TopicPartitionInfo> byPartition(
      Map<String, TopicDescription> topics) {
    Map<TopicPartition, TopicPartitionInfo> all = new HashMap<>();
    for (TopicDescription topic : topics.values()) {
      topic
          .partitions()
          .forEach(it -> all.put(new TopicPartition(topic.name(), it.partition()), it));
    }
    return all;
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

  /** Deletes what was created, and returns the names of any that may be left. */
  public List<String> delete(Deadline deadline) {
    List<String> left = new ArrayList<>();
    for (var deletion : admin.deleteTopics(created).topicNameValues().entrySet()) {
      try {
        AdminCalls.await(deletion.getValue(), deadline.remaining());
      } catch (UnknownTopicOrPartitionException neverMade) {
        // Its creation failed.
      } catch (KafkaException e) {
        left.add("topic " + deletion.getKey());
      }
    }
    return left;
  }

  private void create(Topics.Created wanted, int usualReplicas, boolean shared) {
    Map<String, String> config = new HashMap<>(scenario.settings().in(Scope.TOPIC));
    Optional<List<Integer>> brokers =
        Optional.ofNullable(config.get(ReplicaAssignment.KEY)).map(ReplicaAssignment::parse);
    int replicas = brokers.map(List::size).orElse(usualReplicas);
    if (!scenario.settings().in(Scope.BROKER).containsKey("min.insync.replicas")) {
      config.putIfAbsent("min.insync.replicas", Integer.toString(Math.min(2, replicas)));
    }
    settings.putAll(Scope.TOPIC.qualify(config));
    config.remove(ReplicaAssignment.KEY);

    int perRequest = Math.max(1, PARTITIONS_PER_REQUEST / wanted.partitions());
    for (int from = 0; from < names.size(); from += perRequest) {
      List<String> batch = names.subList(from, Math.min(names.size(), from + perRequest));
      List<NewTopic> topics = new ArrayList<>();
      for (String name : batch) {
        NewTopic topic =
            brokers.isPresent()
                ? placed(name, wanted.partitions(), brokers.get())
                : new NewTopic(name, wanted.partitions(), (short) replicas);
        topics.add(topic.configs(config));
      }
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
    recordShape(wanted.partitions(), replicas);
  }

  static NewTopic placed(String name, int partitions, List<Integer> brokers) {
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

  /** Looks up the user's topic, or the last of those that the owner makes. */
  private void find() {
    String name = names.get(names.size() - 1);
    try {
      TopicDescription topic =
          Objects.requireNonNull(
              AdminCalls.await(admin.describeTopics(List.of(name)).allTopicNames(), QUESTION_TIME)
                  .get(name));
      refuseIf(
          topic.isInternal() && scenario.load().producers() > 0,
          "'" + name + "' is one of Kafka's own topics.");
      recordShape(
          scenario.topics() instanceof Topics.Created wanted
              ? wanted.partitions()
              : topic.partitions().size(),
          topic.partitions().get(0).replicas().size());
    } catch (UnknownTopicOrPartitionException | InvalidTopicException e) {
      if (scenario.topics() instanceof Topics.Created) {
        throw new Sharing.Absent();
      }
      throw new BadInputException(
          "the cluster has no topic '" + name + "'. Leave out --topic, and mqlab makes its own.",
          e);
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot look at the topic '" + name + "'", e);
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
              && ((NOTABLE.contains(entry.name()) && !differsByNode(entry.name()))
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

  /** Any one broker describes a topic, and fills in its own defaults. */
  private boolean differsByNode(String topicSetting) {
    return scenario.settings().ofSingleNodes().stream()
        .map(it -> BrokerSetting.topicName(it.key()))
        .anyMatch(topicSetting::equals);
  }

  private void recordShape(int partitionCount, int replicas) {
    settings.put("topic.partitions", Integer.toString(partitionCount));
    settings.put("topic.replication.factor", Integer.toString(replicas));
    for (String name : names) {
      IntStream.range(0, partitionCount)
          .forEach(index -> firstPartitions.add(new TopicPartition(name, index)));
    }
    heardOf(firstPartitions);
  }

  public static Map<TopicPartition, Long> offsetsOf(
      Map<TopicPartition, ListOffsetsResultInfo> answer) {
    return answer.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }
}
