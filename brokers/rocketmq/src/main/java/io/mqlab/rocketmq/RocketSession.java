package io.mqlab.rocketmq;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.ability.support.NodeAdvice;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.rocketmq.admin.AdminClient;
import io.mqlab.rocketmq.admin.ClusterGauges;
import io.mqlab.rocketmq.admin.CreatedResources;
import io.mqlab.rocketmq.admin.DrainGoals;
import io.mqlab.rocketmq.admin.HeartbeatStore;
import io.mqlab.rocketmq.admin.NodeLeaders;
import io.mqlab.rocketmq.admin.Probes;
import io.mqlab.rocketmq.admin.QueueNumbers;
import io.mqlab.rocketmq.admin.RunGroups;
import io.mqlab.rocketmq.admin.RunTopics;
import io.mqlab.rocketmq.admin.TopicLog;
import io.mqlab.rocketmq.client.ConsumerGroup;
import io.mqlab.rocketmq.client.GroupConsumer;
import io.mqlab.rocketmq.client.OfficialProducer;
import io.mqlab.rocketmq.client.SendWaits;
import io.mqlab.rocketmq.doctor.RunRemarks;
import io.mqlab.rocketmq.settings.ClientSettings;
import io.mqlab.rocketmq.settings.RocketAdvice;
import io.mqlab.rocketmq.settings.ServerSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** One run's topics, groups and clients on a RocketMQ cluster. */
public final class RocketSession implements Sharing.Shared {
  private static final Duration CLEAN_TIME = Duration.ofSeconds(30);
  private static final Duration WAKING_TIME = Duration.ofMillis(500);

  private final ClientSettings clients;
  private final Scenario scenario;
  private final Map<String, String> nodeNames;
  private final AdminClient admin;
  private final CreatedResources resources;
  private final QueueNumbers numbers;
  private final Probes probes;
  private final NodeLeaders leaders;
  private final DrainGoals drainGoals;
  private final ClusterGauges gauges;
  private final List<ConsumerGroup> groups;
  private final Map<String, String> settings = new TreeMap<>();
  private final Disconnections disconnections = new Disconnections();
  private final SendWaits waits = new SendWaits();
  private final int nodes;
  private final Heartbeat heartbeat;
  private Sharing.Role role;

  /** Connects. The names of the nodes, by address, are known if mqlab started them. */
  public static RocketSession open(
      ClientSettings clients, Map<String, String> nodeNames, Sharing.Role role) {
    AdminClient admin = new AdminClient(clients);
    CreatedResources resources = new CreatedResources(admin);
    try {
      return new RocketSession(clients, nodeNames, admin, resources, role);
    } catch (RuntimeException e) {
      try (admin) {
        List<String> left = resources.remove(clients.nameServers(), Clock.SYSTEM.after(CLEAN_TIME));
        throw left.isEmpty() || !(e instanceof CannotRunException) || !nodeNames.isEmpty()
            ? e
            : new CannotRunException(
                e.getMessage() + " The " + Words.list(left) + " may be left behind.", e);
      }
    }
  }

  private RocketSession(
      ClientSettings clients,
      Map<String, String> nodeNames,
      AdminClient admin,
      CreatedResources resources,
      Sharing.Role role) {
    boolean participant = role == Sharing.Role.PARTICIPANT;
    this.role = role;
    this.clients = clients;
    this.scenario = clients.scenario();
    this.nodeNames = nodeNames;

    this.admin = admin;
    this.resources = resources;
    this.probes = new Probes(admin, clients);
    Map<String, BrokerData> listed = admin.reach(clients.nameServers());
    RunTopics topics = new RunTopics(admin, clients, resources, participant);
    List<BrokerData> holders = topics.prepare(listed);
    List<String> brokerNames = holders.stream().map(BrokerData::getBrokerName).toList();
    this.numbers = topics.queues();
    this.leaders = new NodeLeaders(admin, brokerNames, nodeNames);

    this.groups =
        Stream.generate(() -> new ConsumerGroup(numbers, disconnections))
            .limit(scenario.load().groups())
            .toList();
    this.drainGoals = new DrainGoals(probes, leaders, numbers, groups);
    // One process of several knows only its own consumers' positions, and so no backlog.
    int followed = role.shared() ? 0 : scenario.load().readingGroups();
    this.gauges =
        new ClusterGauges(admin, numbers, groups.subList(0, followed), brokerNames, nodeNames);
    this.nodes =
        listed.values().stream()
            .filter(broker -> broker.getCluster().equals(holders.get(0).getCluster()))
            .mapToInt(broker -> broker.getBrokerAddrs().size())
            .sum();
    RunGroups groupsOnCluster = new RunGroups(admin, probes, resources, numbers);
    // The last read of the log goes by the first group's name, even if that has no members.
    int toPrepare = participant ? 0 : Math.max(1, scenario.load().readingGroups());
    for (int group = 0; group < toPrepare; group++) {
      for (BrokerData broker : holders) {
        groupsOnCluster.prepare(group, broker);
      }
    }
    settings.putAll(clients.inForce());
    settings.putAll(topics.settings());
    readBrokerSettings(holders.get(0));
    // The advice needs the releases, even if the run ends before its first reading.
    gauges.readNodes();
    // From here on it remembers the replicas, which the name server forgets when they die.
    leaders.look();
    this.heartbeat = new Heartbeat(scenario, clients.runName(), new HeartbeatStore(admin));
    heartbeat.start();
  }

  private void readBrokerSettings(BrokerData broker) {
    Properties config = admin.config(AdminClient.first(broker));
    RocketAdvice.BROKER_KEYS.stream()
        .filter(config::containsKey)
        .forEach(key -> settings.put("broker." + key, config.getProperty(key)));
    if (scenario.startsCluster()) {
      // The node that answered may have a value of its own.
      scenario.settings().ofSingleNodes().forEach(it -> settings.remove("broker." + it.key()));
      settings.putAll(Scope.BROKER.qualify(new ServerSettings(scenario).all()));
    }
  }

  @Override
  public Producer producer(int index) {
    return new OfficialProducer(
        clients, numbers, nodeNames, !"SimpleCQ".equals(settings.get("topic.queue.type")), waits);
  }

  @Override
  public Consumer consumer(int group, int index) {
    return new GroupConsumer(clients, numbers, groups.get(group), group);
  }

  @Override
  public boolean joined(int group) {
    return groups.get(group).joined(scenario.load().consumers());
  }

  @Override
  public boolean settled(int group, int here, int everywhere) {
    return groups.get(group).settled(here, everywhere);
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
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return deadline.passed() ? Optional.empty() : probes.refusalOf(numbers.of(0).get(0), body);
  }

  @Override
  public int brokers() {
    return nodes;
  }

  @Override
  public String client() {
    return ClientSettings.library();
  }

  @Override
  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  @Override
  public List<?> abilities() {
    // A topic whose policy mqlab may not see could be compacted.
    boolean compacted =
        scenario.load().keys() > 0 && !"DELETE".equals(settings.get("topic.cleanup.policy"));
    return List.of(
        leaders,
        gauges,
        new NodeAdvice(scenario, this::advice),
        disconnections,
        new RunRemarks(clients, admin, numbers, settings, waits),
        new TopicLog(probes, drainGoals, numbers, compacted));
  }

  private Advice advice(Settings ofNode) {
    Map<String, String> inForce = new TreeMap<>(settings);
    inForce.putAll(Scope.BROKER.qualify(ofNode.in(Scope.BROKER)));
    boolean powerCut = scenario.faults().cutsPower() || !scenario.startsCluster();
    Advice plain = new RocketAdvice(inForce, gauges.releases(), powerCut);
    return anomaly ->
        plain
            .explain(anomaly)
            .map(cause -> new Advice.Cause(cause.mechanism(), ofNode.respell(cause.remedy())));
  }

  @Override
  public void close() {
    try (admin) {
      heartbeat.finish(role, this::removeWhatWasMade);
    }
  }

  private List<String> removeWhatWasMade() {
    endHeldPulls();
    numbers.all().forEach(queue -> resources.reached(queue.getTopic(), queue.getBrokerName()));
    return resources.remove(clients.nameServers(), Clock.SYSTEM.after(CLEAN_TIME));
  }

  /**
   * A broker goes on holding a closed consumer's pull, and makes its group anew when that ends. A
   * marker ends it at once.
   */
  private void endHeldPulls() {
    if ((role.shared() || groups.stream().anyMatch(ConsumerGroup::used))
        && admin.brokers().isPresent()) {
      Deadline expiry = Clock.SYSTEM.after(clients.hold().plus(ClientSettings.HOLD_SCAN));
      boolean woken = !clients.inUsersTopic() && drainGoals.writeMarkers(expiry).isPresent();
      (woken ? expiry.atMost(WAKING_TIME) : expiry).sleep();
    }
  }
}
