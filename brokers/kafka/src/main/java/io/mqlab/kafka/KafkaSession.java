package io.mqlab.kafka;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.ability.clean.OtherConsumers;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Client;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.AdminLeaders;
import io.mqlab.kafka.admin.ClusterGauges;
import io.mqlab.kafka.admin.ConnectFailure;
import io.mqlab.kafka.admin.HeartbeatStore;
import io.mqlab.kafka.admin.JmxGauges;
import io.mqlab.kafka.admin.NodeLeaders;
import io.mqlab.kafka.admin.Probes;
import io.mqlab.kafka.admin.ReplicaChanges;
import io.mqlab.kafka.admin.RunGroups;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.admin.TopicLog;
import io.mqlab.kafka.admin.TopicReaders;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ClientMetrics;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.client.GroupConsumer;
import io.mqlab.kafka.client.Messages;
import io.mqlab.kafka.client.OfficialProducer;
import io.mqlab.kafka.deploy.KafkaDeployment;
import io.mqlab.kafka.doctor.RunRemarks;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.KafkaAdvice;
import io.mqlab.kafka.settings.ServerSettings;
import io.mqlab.kafka.transactions.TopicPipeline;
import io.mqlab.kafka.transactions.TransactionWorkload;
import io.mqlab.kafka.wire.WireProducer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** One run's topics, groups and clients on a Kafka cluster. */
public final class KafkaSession implements Sharing.Shared, OperationSession {
  private static final Duration REACH_TIME = Duration.ofSeconds(7);
  private static final Duration PREPARE_TIME = Duration.ofSeconds(60);
  private static final Duration QUIET_TIME = Duration.ofSeconds(3);
  private static final Duration CLEAN_TIME = Duration.ofSeconds(20);

  private final Disconnections disconnections = new Disconnections();
  private final Scenario scenario;
  private final ClientSettings clients;
  private final Optional<NodeLeaders> startedNodes;
  private final Admin admin;
  private final RunTopics topics;
  private final Probes probes;
  private final Heartbeat heartbeat;
  private final List<ConsumerGroup> groups;
  private final RunGroups groupsOnCluster;
  private final Map<TopicPartition, Long> firstOffsets = new HashMap<>();
  private final Map<Integer, String> brokers = new TreeMap<>();
  private final List<Gauges> gauges = new CopyOnWriteArrayList<>();
  private Optional<Sharing.Role> role = Optional.empty();
  private boolean tidies;

  private KafkaSession(ClientSettings clients, Optional<NodeLeaders> startedNodes) {
    this.scenario = clients.scenario();
    this.clients = clients;
    this.startedNodes = startedNodes;
    // A started cluster is thrown away whole.
    this.tidies = startedNodes.isEmpty();
    this.admin = ClientErrors.construct(() -> Admin.create(clients.admin()));
    this.topics = new RunTopics(admin, scenario, clients.runName());
    this.groupsOnCluster = new RunGroups(admin, clients);
    this.probes = new Probes(clients, topics);
    this.heartbeat = new Heartbeat(scenario, clients.runName(), new HeartbeatStore(admin, topics));
    this.groups = Stream.generate(ConsumerGroup::new).limit(scenario.load().groups()).toList();
  }

  /** Connects. The probe is there when mqlab started the cluster. */
  public static KafkaSession open(
      Scenario scenario, String bootstrap, String runName, Optional<NodeLeaders> startedNodes) {
    return prepared(
        new KafkaSession(new ClientSettings(scenario, bootstrap, runName), startedNodes));
  }

  /** Connects as one of several processes. */
  static KafkaSession share(
      Scenario scenario, String bootstrap, String runName, Sharing.Role role) {
    KafkaSession session =
        new KafkaSession(new ClientSettings(scenario, bootstrap, runName), Optional.empty());
    session.role = Optional.of(role);
    session.tidies = role == Sharing.Role.OWNER;
    return prepared(session);
  }

  private static KafkaSession prepared(KafkaSession session) {
    try {
      session.prepare();
      return session;
    } catch (RuntimeException e) {
      try (session) {
        throw e;
      }
    }
  }

  /** For a started cluster that further runs will use. */
  public KafkaSession removingTopics() {
    tidies = true;
    return this;
  }

  private void prepare() {
    reach().forEach(node -> brokers.put(node.id(), nodeName(node.id())));
    scenario.cluster().jmx().forEach(address -> gauges.add(new JmxGauges(address)));
    topics.prepare(brokers.size(), role);
    if (!role.equals(Optional.of(Sharing.Role.PARTICIPANT))) {
      OtherConsumers.check(scenario, () -> new TopicReaders(admin).of(topics.names().get(0)));
    }
    // One process of several knows only its own consumers' positions, and so no backlog.
    int followed = role.isPresent() ? 0 : scenario.load().readingGroups();
    gauges.add(
        new ClusterGauges(admin, topics, groups.subList(0, followed), brokers, firstOffsets));
    // Reading starts at the end of what the user's topic already holds, unless that is the job.
    OffsetSpec from = scenario.load().producers() > 0 ? OffsetSpec.latest() : OffsetSpec.earliest();
    Deadline deadline = Clock.SYSTEM.after(PREPARE_TIME);
    firstOffsets.putAll(
        topics
            .offsets(topics.firstPartitions(), from, deadline)
            .orElseThrow(
                () -> new CannotRunException("some partitions have no leader that answers.")));
    heartbeat.start();
    if (!scenario.queues()) {
      new TopicPipeline(admin, clients, topics).prepare(deadline);
      groupsOnCluster.use(0);
    }
    if (role.isPresent()) {
      if (role.get() == Sharing.Role.PARTICIPANT) {
        return;
      }
      IntStream.range(0, scenario.load().readingGroups()).forEach(groupsOnCluster::use);
    }
    // Left to a policy of "latest", a group that starts late would skip messages, as if lost.
    if (scenario.topics() instanceof Topics.Existing
        || !"earliest".equals(clients.consumer(0).get("auto.offset.reset"))) {
      IntStream.range(0, scenario.load().readingGroups())
          .forEach(group -> groupsOnCluster.start(group, firstOffsets, deadline));
    }
  }

  private Collection<Node> reach() {
    try {
      return AdminCalls.await(
          admin.describeCluster().nodes(), startedNodes.isPresent() ? PREPARE_TIME : REACH_TIME);
    } catch (KafkaException e) {
      throw ConnectFailure.explain(clients.admin(), e);
    }
  }

  private String nodeName(int brokerId) {
    return startedNodes.isPresent()
        ? KafkaDeployment.nodeName(brokerId)
        : AdminLeaders.nodeName(brokerId);
  }

  @Override
  public Producer producer(int index) {
    return gauged(
        new OfficialProducer(
            named(clients.producer(), "producer-" + index), topics.names(), this::nodeName));
  }

  private BatchProducer wireProducer(int index, BatchProducer.Messages messages) {
    WireProducer.Job job =
        new WireProducer.Job(
            index,
            scenario.load().producers(),
            messages,
            Messages.ENVELOPE_HEADER,
            topics.firstPartitions(),
            topics.settings());
    WireProducer producer =
        ClientErrors.construct(
            () -> WireProducer.connect(named(clients.producer(), "producer-" + index), job));
    gauges.add(() -> ClientMetrics.throttle("producers", producer.takeThrottleMs()));
    return producer;
  }

  @Override
  public Consumer consumer(int group, int index) {
    groupsOnCluster.use(group);
    return gauged(
        new GroupConsumer(
            named(clients.consumer(group), "consumer-" + group + "-" + index),
            topics,
            groups.get(group),
            index,
            clients,
            disconnections));
  }

  @Override
  public Client open(int worker) {
    return TransactionWorkload.client(
        new TopicPipeline(admin, clients, topics),
        worker,
        TransactionWorkload.transformers(scenario));
  }

  @Override
  public Optional<Advice.Cause> explain(String rule) {
    return TransactionWorkload.explain(
        rule, settings(), ability(Advice.class).flatMap(it -> it.explain(Advice.Anomaly.ERASED)));
  }

  /** Only a client knows that a quota is delaying it. */
  private <T extends Gauges> T gauged(T client) {
    gauges.add(client);
    return client;
  }

  private Map<String, Double> readGauges() {
    Map<String, Double> readings = new HashMap<>();
    gauges.forEach(
        source -> source.read().forEach((name, value) -> readings.merge(name, value, Math::max)));
    return readings;
  }

  /** A client id that the user gave stays as it is, since quotas go by it. */
  private Map<String, Object> named(Map<String, Object> settings, String role) {
    settings.putIfAbsent("client.id", clients.runName() + "-" + role);
    return settings;
  }

  @Override
  public boolean joined(int group) {
    return groups.get(group).joined(scenario.load().consumers(), topics.firstPartitions().size());
  }

  @Override
  public boolean settled(int group, int here, int everywhere) {
    return groups.get(group).joined(here, 0)
        && groupsOnCluster.stable(group, everywhere, REACH_TIME);
  }

  @Override
  public void keep() {
    tidies = false;
  }

  @Override
  public Optional<DrainGoal> drainGoal(Deadline deadline) {
    return topics
        .offsets(OffsetSpec.latest(), deadline)
        .map(ends -> goal(ends, ConsumerGroup::reached));
  }

  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    if (!confirmsSends() && !quiet(deadline)) {
      return Optional.empty();
    }
    return topics
        .partitions(deadline)
        .flatMap(all -> probes.writeEndMarkers(all, deadline))
        .map(markers -> goal(markers, ConsumerGroup::passed));
  }

  private DrainGoal goal(
      Map<TopicPartition, Long> ends, BiPredicate<ConsumerGroup, Map<TopicPartition, Long>> met) {
    groups.forEach(group -> group.await(ends.keySet()));
    return group -> met.test(groups.get(group), ends);
  }

  /**
   * With acks=0, "acknowledged" requests may still lie in a socket, where a marker could pass them.
   */
  private boolean quiet(Deadline deadline) {
    Optional<Map<TopicPartition, Long>> before = topics.offsets(OffsetSpec.latest(), deadline);
    deadline.atMost(QUIET_TIME).sleep();
    return scenario.topics() instanceof Topics.Existing
        || (before.isPresent() && before.equals(topics.offsets(OffsetSpec.latest(), deadline)));
  }

  @Override
  public boolean confirmsSends() {
    return !"0".equals(clients.producer().get("acks"));
  }

  @Override
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return probes.refusalOf(body, deadline);
  }

  @Override
  public String client() {
    String official = "kafka-clients " + AppInfoParser.getVersion();
    return scenario.client() == ClientKind.OFFICIAL
        ? official
        : "mqlab wire client" + (scenario.load().consumers() > 0 ? ", read by " + official : "");
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(clients.inForce());
    settings.putAll(topics.settings());
    if (startedNodes.isPresent()) {
      new ServerSettings(scenario)
          .all()
          .forEach((key, value) -> settings.put("broker." + key, value));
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
            : new AdminLeaders(admin, topics.names());
    BatchProducer.Factory wire = this::wireProducer;
    return List.of(
        wire,
        leaders,
        (Gauges) this::readGauges,
        new TopicLog(clients, topics, firstOffsets),
        new ReplicaChanges(admin, topics.names()),
        disconnections,
        (Remarks) this::remarks,
        new KafkaAdvice(settings(), scenario.faults(), scenario.settings()));
  }

  private List<Finding> remarks(Instant start) {
    Map<TopicPartition, Long> starts = new HashMap<>(firstOffsets);
    topics.knownPartitions().forEach(partition -> starts.putIfAbsent(partition, 0L));
    List<Finding> findings =
        new ArrayList<>(
            new RunRemarks(scenario, admin, clients.admin(), settings(), starts).findings(start));
    if (starts.size() > firstOffsets.size()) {
      findings.add(growth(firstOffsets.size(), starts.size()));
    }
    return findings;
  }

  private Finding growth(int before, int after) {
    String grew = "The partitions grew from " + before + " to " + after + " during the run.";
    Object policy = clients.consumer(0).get("auto.offset.reset");
    return "earliest".equals(policy) || scenario.load().consumers() == 0
        ? new Finding("partitions-added", Finding.Severity.INFO, "topics", grew, null)
        : new Finding(
            "partitions-added",
            Finding.Severity.WARNING,
            "consumers",
            grew
                + " mqlab's consumers read the new ones from their start. With auto.offset.reset="
                + policy
                + ", an application can miss what is written to them before it finds them.",
            "Set auto.offset.reset=earliest, or commit offset 0 for each new partition.");
  }

  @Override
  public void close() {
    try {
      heartbeat.stop();
      List<String> left = tidies ? removeWhatWasMade() : List.of();
      if (!left.isEmpty()) {
        throw new CannotRunException(
            "could not remove the "
                + Words.list(left)
                + ". Run 'mqlab clean URL' when the cluster allows.");
      }
      if (tidies || role.equals(Optional.of(Sharing.Role.PARTICIPANT))) {
        heartbeat.erase();
      }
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
