package io.mqlab.rocketmq.admin;

import static io.mqlab.api.BadInputException.refuseIf;
import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;
import static io.mqlab.rocketmq.settings.SettingRules.CLUSTER;
import static io.mqlab.rocketmq.settings.SettingRules.QUEUE_TYPE;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.OtherConsumers;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.QueueData;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;

/** Makes the run's topics, or finds the user's. */
public final class RunTopics {
  private static final Duration SPREAD_TIME = Duration.ofSeconds(60);

  private final AdminClient admin;
  private final ClientSettings clients;
  private final Scenario scenario;
  private final CreatedResources resources;
  private final boolean participant;
  private final QueueNumbers numbers;
  private final Map<String, String> settings = new TreeMap<>();

  /** A participant only works out how the owner has laid the topics out. */
  public RunTopics(
      AdminClient admin, ClientSettings clients, CreatedResources resources, boolean participant) {
    this.participant = participant;
    this.admin = admin;
    this.clients = clients;
    this.scenario = clients.scenario();
    this.resources = resources;
    this.numbers =
        new QueueNumbers(RunNames.topics(scenario, clients.runName(), scenario.topics().count()));
  }

  public QueueNumbers queues() {
    return numbers;
  }

  /** As {@code topic.key}. An attribute is missing if the broker will not say. */
  public Map<String, String> settings() {
    return settings;
  }

  /** Returns the brokers that hold the topics. */
  public List<BrokerData> prepare(Map<String, BrokerData> listed) {
    List<BrokerData> holders =
        scenario.topics() instanceof Topics.Created wanted
            ? create(wanted, chooseCluster(listed))
            : find();
    if (!participant) {
      OtherConsumers.check(scenario, () -> readers(holders));
    }
    settings.put("topic.partitions", String.valueOf(numbers.of(0).size()));
    int replicas = holders.stream().mapToInt(it -> it.getBrokerAddrs().size()).min().orElseThrow();
    settings.put("topic.replicas", String.valueOf(replicas));
    String address = AdminClient.first(holders.get(0));
    admin
        .ask(api -> api.getTopicConfig(address, numbers.topics().get(0), CALL_MS))
        .ifPresent(this::noteAttributes);
    return holders;
  }

  private void noteAttributes(TopicConfig config) {
    Map<String, String> attributes = Objects.requireNonNullElse(config.getAttributes(), Map.of());
    settings.put("topic." + QUEUE_TYPE, attributes.getOrDefault(QUEUE_TYPE, "SimpleCQ"));
    settings.put("topic.cleanup.policy", attributes.getOrDefault("cleanup.policy", "DELETE"));
  }

  private List<BrokerData> chooseCluster(Map<String, BrokerData> listed) {
    Map<String, List<BrokerData>> clusters =
        listed.values().stream()
            .filter(broker -> AdminClient.master(broker).filter(admin::takesWrites).isPresent())
            .sorted()
            .collect(
                Collectors.groupingBy(BrokerData::getCluster, TreeMap::new, Collectors.toList()));
    if (clusters.isEmpty()) {
      throw new CannotRunException(
          "the name server answers, but no master broker that takes writes has registered with"
              + " it.");
    }
    String wanted = scenario.settings().in(Scope.TOPIC).get(CLUSTER);
    refuseIf(
        wanted == null && clusters.size() > 1,
        "the name server has the clusters %s. Choose one with --set topic.%s=NAME."
            .formatted(Words.list(clusters.keySet()), CLUSTER));
    String name = wanted != null ? wanted : clusters.keySet().iterator().next();
    return Optional.ofNullable(clusters.get(name))
        .orElseThrow(() -> Names.unknown("cluster", name, clusters.keySet()));
  }

  /**
   * A topic's queues are shared out among the brokers, and the next topic goes on where it ended.
   */
  private List<BrokerData> create(Topics.Created wanted, List<BrokerData> brokers) {
    for (BrokerData broker : brokers) {
      int replicas = broker.getBrokerAddrs().size();
      refuseIf(
          wanted.replicas().orElse(replicas) != replicas,
          "a RocketMQ topic has as many replicas as its broker, and %s has %s. Leave out --replicas."
              .formatted(broker.getBrokerName(), replicas));
    }
    Set<BrokerData> holders = new LinkedHashSet<>();
    int turn = 0;
    for (String topic : numbers.topics()) {
      Map<BrokerData, Integer> shares = new LinkedHashMap<>();
      for (int partition = 0; partition < wanted.partitions(); partition++) {
        shares.merge(brokers.get(turn++ % brokers.size()), 1, Integer::sum);
      }
      shares.forEach(
          (broker, share) -> {
            if (!participant) {
              createOn(broker, topic, share);
            }
            addQueues(topic, broker.getBrokerName(), share);
          });
      holders.addAll(shares.keySet());
    }
    Deadline deadline = Clock.SYSTEM.after(SPREAD_TIME);
    for (String topic : numbers.topics()) {
      if (participant && !routed(topic, wanted.partitions())) {
        throw new Sharing.Absent();
      }
      if (!participant
          && !deadline.await(Duration.ofMillis(100), () -> routed(topic, wanted.partitions()))) {
        throw new CannotRunException(
            "the brokers made the topic " + topic + ", but the name server has not heard of it.");
      }
    }
    return List.copyOf(holders);
  }

  private boolean routed(String topic, int partitions) {
    return admin.route(topic).map(TopicRouteData::getQueueDatas).orElse(List.of()).stream()
            .mapToInt(QueueData::getWriteQueueNums)
            .sum()
        == partitions;
  }

  private void createOn(BrokerData broker, String topic, int share) {
    TopicConfig config =
        new TopicConfig(topic, share, share, PermName.PERM_READ | PermName.PERM_WRITE);
    Optional.ofNullable(scenario.settings().in(Scope.TOPIC).get(QUEUE_TYPE))
        .ifPresent(type -> config.setAttributes(Map.of("+" + QUEUE_TYPE, type)));
    resources.topic(topic, broker);
    try {
      admin.onEveryReplica(
          broker,
          address -> api -> api.createTopic(address, clients.noTemplate(), config, CALL_MS));
    } catch (AdminClient.Failure e) {
      if (e.denied()) {
        resources.neverMade(topic, broker);
      }
      String refusal =
          broker.getBrokerName() + " would not create a topic: " + e.getMessage() + ".";
      String remedy =
          " Check client.accessKey and client.secretKey, or give --topic to use an existing one.";
      throw new CannotRunException(e.denied() ? refusal + remedy : refusal, e);
    }
  }

  private List<BrokerData> find() {
    String topic = numbers.topics().get(0);
    boolean writes = scenario.load().producers() > 0;
    refuseIf(
        writes && (TopicValidator.isSystemTopic(topic) || topic.startsWith("%")),
        "'" + topic + "' is one of RocketMQ's own topics.");
    TopicRouteData route;
    try {
      route = admin.get(api -> api.getTopicRouteInfoFromNameServer(topic, CALL_MS));
    } catch (AdminClient.Failure e) {
      if (e.has(ResponseCode.TOPIC_NOT_EXIST)) {
        throw new BadInputException(
            "the cluster has no topic '" + topic + "'. Leave out --topic, and mqlab makes its own.",
            e);
      }
      throw e.explained("cannot look at the topic '" + topic + "'");
    }
    refuseIf(
        route.getTopicQueueMappingByBroker() != null
            && !route.getTopicQueueMappingByBroker().isEmpty(),
        "'" + topic + "' is a static topic, whose queues mqlab cannot follow.");
    for (QueueData share : route.getQueueDatas().stream().sorted().toList()) {
      // Messages in a queue that consumers are not given would look lost.
      boolean readable = PermName.isReadable(share.getPerm());
      boolean writable = PermName.isWriteable(share.getPerm());
      int unread = share.getWriteQueueNums() - share.getReadQueueNums();
      String has = "on " + share.getBrokerName() + ", '" + topic + "' has queues that ";
      refuseIf(
          writes && writable && (!readable || unread > 0), has + "can be written and not read.");
      // The broker does not stop a client that names such a queue, as markers and keyed sends do.
      refuseIf(writes && readable && (!writable || unread < 0), has + "are closed to writes.");
      if (readable) {
        addQueues(topic, share.getBrokerName(), share.getReadQueueNums());
      }
    }
    refuseIf(numbers.all().isEmpty(), "'" + topic + "' has no queue that can be read.");
    Optional<Map<MessageQueue, TopicOffset>> spans =
        numbers.spans(admin, Clock.SYSTEM.after(SPREAD_TIME));
    if (spans.isEmpty()) {
      throw new CannotRunException(
          "cannot read the offsets of '%s': a master is missing or silent, or denies access."
              .formatted(topic));
    }
    // Reading starts at the end of what the topic already holds, unless that is the job.
    for (var span : spans.get().entrySet()) {
      TopicOffset held = span.getValue();
      numbers.beginAt(span.getKey(), writes ? held.getMaxOffset() : held.getMinOffset());
    }
    List<String> holders = numbers.all().stream().map(MessageQueue::getBrokerName).toList();
    return route.getBrokerDatas().stream()
        .filter(it -> holders.contains(it.getBrokerName()))
        .sorted()
        .toList();
  }

  /** A broker names the groups that subscribe to the topic now, and those with offsets in it. */
  private List<String> readers(List<BrokerData> holders) {
    String topic = numbers.topics().get(0);
    List<String> groups = new ArrayList<>();
    for (BrokerData broker : holders) {
      String address = AdminClient.first(broker);
      try {
        groups.addAll(
            admin.get(api -> api.queryTopicConsumeByWho(address, topic, CALL_MS)).getGroupList());
      } catch (AdminClient.Failure e) {
        throw e.explained(broker.getBrokerName());
      }
    }
    return groups;
  }

  private void addQueues(String topic, String brokerName, int count) {
    for (int id = 0; id < count; id++) {
      numbers.addFirst(new MessageQueue(topic, brokerName, id));
    }
  }
}
