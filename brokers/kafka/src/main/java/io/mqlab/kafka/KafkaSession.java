package io.mqlab.kafka;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.ability.support.NodeAdvice;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.workload.Client;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.AdminLeaders;
import io.mqlab.kafka.admin.ClusterGauges;
import io.mqlab.kafka.admin.DrainGoals;
import io.mqlab.kafka.admin.HeartbeatStore;
import io.mqlab.kafka.admin.JmxGauges;
import io.mqlab.kafka.admin.NodeLeaders;
import io.mqlab.kafka.admin.Probes;
import io.mqlab.kafka.admin.ReplicaChanges;
import io.mqlab.kafka.admin.RunGroups;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.admin.TopicLog;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.doctor.RunRemarks;
import io.mqlab.kafka.files.BrokerSetting;
import io.mqlab.kafka.release.ClientLibrary;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.KafkaAdvice;
import io.mqlab.kafka.settings.KnownBugs;
import io.mqlab.kafka.settings.ServerSettings;
import io.mqlab.kafka.transactions.Pipeline;
import io.mqlab.kafka.transactions.TransactionWorkload;
import io.mqlab.kafka.wire.WireClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** One run's topics, groups and clients on a Kafka cluster. */
public final class KafkaSession implements Sharing.Shared, OperationSession {
  private static final Duration REACH_TIME = Duration.ofSeconds(7);
  private static final Duration PREPARE_TIME = Duration.ofSeconds(60);
  private static final Duration CLEAN_TIME = Duration.ofSeconds(20);

  private final Disconnections disconnections = new Disconnections();
  private final Scenario scenario;
  private final ClientSettings clients;
  private final Optional<NodeLeaders> startedNodes;
  private final ClientLibrary library;
  private final Admin admin;
  private final RunTopics topics;
  private final DrainGoals drainGoals;
  private final Heartbeat heartbeat;
  private final List<ConsumerGroup> groups;
  private final RunGroups groupsOnCluster;
  private final Map<Integer, String> brokers = new TreeMap<>();
  private final Queue<Gauges> gauges = new ConcurrentLinkedQueue<>();
  private final WireClients wire;
  private Sharing.Role role;

  private KafkaSession(
      ClientSettings clients, Optional<NodeLeaders> startedNodes, Sharing.Role role) {
    this.scenario = clients.scenario();
    this.clients = clients;
    this.startedNodes = startedNodes;
    this.role = role;
    this.library = ClientLibrary.of(scenario);
    this.admin = ClientErrors.construct(() -> Admin.create(clients.admin()));
    this.topics = new RunTopics(admin, clients);
    this.groupsOnCluster = new RunGroups(topics);
    this.heartbeat = new Heartbeat(scenario, clients.runName(), new HeartbeatStore(topics));
    this.groups = Stream.generate(ConsumerGroup::new).limit(scenario.load().groups()).toList();
    this.drainGoals = new DrainGoals(topics, groups);
    this.wire = new WireClients(topics, groups, gauges::add, role.shared());
  }

  /** Connects. The nodes can be asked one by one if mqlab started them. */
  public static KafkaSession open(
      ClientSettings clients, Optional<NodeLeaders> startedNodes, Sharing.Role role) {
    KafkaSession session = new KafkaSession(clients, startedNodes, role);
    try {
      session.prepare();
      return session;
    } catch (RuntimeException e) {
      try (session) {
        throw e;
      }
    }
  }

  private void prepare() {
    AdminCalls.reach(admin, clients.admin(), startedNodes.isPresent() ? PREPARE_TIME : REACH_TIME)
        .forEach(node -> brokers.put(node.id(), nodeName(node.id())));
    scenario.cluster().jmx().forEach(address -> gauges.add(new JmxGauges(address)));
    topics.prepare(brokers.size(), role);
    // One process of several knows only its own consumers' positions, and so no backlog.
    int followed = role.shared() ? 0 : scenario.load().readingGroups();
    gauges.add(new ClusterGauges(topics, groups.subList(0, followed), brokers));
    Deadline deadline = Clock.SYSTEM.after(PREPARE_TIME);
    topics.findFirstOffsets(deadline);
    heartbeat.start();
    if (!scenario.queues()) {
      new Pipeline(topics).prepare(deadline);
      groupsOnCluster.use(0);
    }
    if (role != Sharing.Role.PARTICIPANT && !wire.reads()) {
      groupsOnCluster.prepare(role, topics.firstOffsets(), deadline);
    }
  }

  private String nodeName(int brokerId) {
    return startedNodes.isPresent()
        ? NodeLeaders.nodeName(brokerId)
        : AdminLeaders.nodeName(brokerId);
  }

  @Override
  public Producer producer(int index) {
    List<String> names = topics.names();
    // One that keeps to a topic must not look up all the others.
    List<String> own =
        Load.keepsToOneTopic(scenario.load().producers(), names.size())
            ? Collections.nCopies(names.size(), names.get(index % names.size()))
            : names;
    return gauged(library.producer(producerSettings(index), own, this::nodeName));
  }

  private Map<String, Object> producerSettings(int index) {
    return clients.named(clients.producer(), "producer-" + index);
  }

  /**
   * An official client has a selector, which takes two, and keeps its first connection beside the
   * leaders'.
   */
  @Override
  public long openFiles(int producers, int consumers) {
    long partitions = topics.firstPartitions().size();
    long leaders = Math.min(brokers.size(), partitions);
    long ofReader =
        Math.min(leaders, 1 + (partitions - 1) / Math.max(1, scenario.load().consumers()));
    return producers * (leaders + (wire.sends() ? 0 : 3))
        + consumers * (ofReader + (wire.reads() ? 0 : 4));
  }

  @Override
  public Consumer consumer(int group, int index) {
    groupsOnCluster.use(group);
    return gauged(library.consumer(topics, groups.get(group), group, index, disconnections));
  }

  @Override
  public Client open(int worker) {
    return library.worker(new Pipeline(topics), worker);
  }

  @Override
  public Optional<Advice.Cause> explain(String rule) {
    return TransactionWorkload.explain(
        rule,
        settings(),
        new KnownBugs(scenario).inTransactions(),
        ability(Advice.class)
            // Only trouble on a node can erase what it has taken.
            .filter(
                any ->
                    !scenario.faults().any()
                        || !scenario.faults().kinds().stream().allMatch(FaultKind::strikesClient))
            .flatMap(it -> it.explain(Advice.Anomaly.ERASED)));
  }

  /** Only a client knows that a quota is delaying it. */
  private <T> T gauged(T client) {
    gauges.add((Gauges) client);
    return client;
  }

  private Map<String, Double> readGauges() {
    Map<String, Double> readings = new HashMap<>();
    gauges.forEach(
        source -> source.read().forEach((name, value) -> readings.merge(name, value, Math::max)));
    return readings;
  }

  @Override
  public boolean joined(int group) {
    int members = scenario.load().consumers();
    return clients.sharesRecords()
        ? groupsOnCluster.stable(group, members, REACH_TIME)
        : groups.get(group).joined(members, topics.firstPartitions().size());
  }

  @Override
  public boolean settled(int group, int here, int everywhere) {
    return (clients.sharesRecords() || groups.get(group).joined(here, 0))
        && groupsOnCluster.stable(group, everywhere, REACH_TIME);
  }

  @Override
  public void keep() {
    role = Sharing.Role.KEEPER;
  }

  @Override
  public Optional<DrainGoal> drainGoal(Deadline deadline) {
    return drainGoals.offered(deadline);
  }

  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    return drainGoals.certain(deadline);
  }

  @Override
  public boolean confirmsSends() {
    return clients.confirmsSends();
  }

  @Override
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return new Probes(topics).refusalOf(body, deadline);
  }

  @Override
  public String client() {
    return wire.name("kafka-clients " + library.version());
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(clients.inForce(library));
    wire.amend(settings);
    settings.putAll(topics.settings());
    if (startedNodes.isPresent()) {
      settings.putAll(Scope.BROKER.qualify(new ServerSettings(scenario).all()));
    }
    return settings;
  }

  @Override
  public int brokers() {
    return brokers.size();
  }

  @Override
  public List<?> abilities() {
    Leaders leaders =
        startedNodes.isPresent()
            ? () -> startedNodes.get().look(topics.names())
            : new AdminLeaders(topics);
    List<Object> all =
        List.of(
            leaders,
            (Gauges) this::readGauges,
            new TopicLog(topics),
            new ReplicaChanges(topics),
            disconnections,
            new RunRemarks(topics, settings()),
            new NodeAdvice(scenario, this::advice));
    return Stream.concat(all.stream(), wire.abilities().stream()).toList();
  }

  /** Where nodes differ in a default for topics, the topic's settings leave it out. */
  private Advice advice(Settings ofNode) {
    Map<String, String> settings = settings();
    ofNode
        .in(Scope.BROKER)
        .forEach(
            (key, value) -> settings.putIfAbsent("topic." + BrokerSetting.topicName(key), value));
    Advice bySettings = new KafkaAdvice(settings, scenario.faults(), ofNode);
    return anomaly ->
        bySettings
            .explain(anomaly)
            .or(
                () ->
                    new KnownBugs(scenario)
                        .inStorage(settings)
                        .filter(any -> anomaly == Advice.Anomaly.ERASED));
  }

  @Override
  public void close() {
    try {
      heartbeat.finish(role, this::removeWhatWasMade);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private List<String> removeWhatWasMade() {
    Deadline deadline = Clock.SYSTEM.after(CLEAN_TIME);
    List<String> left = new ArrayList<>(topics.delete(deadline));
    left.addAll(groupsOnCluster.delete(deadline));
    return left;
  }
}
