package io.mqlab.rabbitmq;

import com.rabbitmq.client.impl.ClientVersion;
import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Removals;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.admin.CertainDrain;
import io.mqlab.rabbitmq.admin.ClusterAdmin;
import io.mqlab.rabbitmq.admin.ClusterGauges;
import io.mqlab.rabbitmq.admin.ControlChannels;
import io.mqlab.rabbitmq.admin.DeadLetters;
import io.mqlab.rabbitmq.admin.ExistingQueue;
import io.mqlab.rabbitmq.admin.HeartbeatStore;
import io.mqlab.rabbitmq.admin.MarkedRead;
import io.mqlab.rabbitmq.admin.Probes;
import io.mqlab.rabbitmq.admin.QueueDrainGoal;
import io.mqlab.rabbitmq.admin.TopicLog;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.client.GroupConsumer;
import io.mqlab.rabbitmq.client.OfficialProducer;
import io.mqlab.rabbitmq.client.SharedConnection;
import io.mqlab.rabbitmq.doctor.RunRemarks;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.RabbitAdvice;
import io.mqlab.rabbitmq.settings.ServerVersion;
import io.mqlab.rabbitmq.settings.SettingWarnings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One run's queues and clients on one RabbitMQ cluster. */
public final class RabbitSession implements Sharing.Shared {
  private static final Duration QUESTION_TIME = Duration.ofSeconds(5);
  private static final Duration TIDY_TIME = Duration.ofSeconds(10);

  /**
   * What is known of the cluster.
   *
   * @param settings those of nodes that mqlab started
   * @param outlivesRun whether what the run made must be removed
   */
  public record Cluster(
      ServerVersion version,
      Optional<ClusterAdmin> overseer,
      Map<String, String> settings,
      boolean outlivesRun) {}

  private final Topology topology;
  private final QueuePlan plan;
  private final Connector connector;
  private final Cluster cluster;
  private final List<Finding> cautions;
  private final ControlChannels control;
  private final ClientObservations observations = new ClientObservations();
  private final SharedConnection.Pool producers;
  private final SharedConnection.Pool consumers;
  private final List<ConsumerGroup> groups;
  private final DeadLetters deadLetters;
  private final ExistingQueue borrowed;
  private final Map<Class<?>, Object> abilities = new HashMap<>();
  private final HeartbeatStore beats;
  private final Heartbeat heartbeat;
  private boolean kept;

  public RabbitSession(
      Topology topology, Connector connector, Cluster cluster, List<Finding> cautions) {
    this.topology = topology;
    this.plan = topology.plan;
    this.connector = connector;
    this.cluster = cluster;
    this.cautions = cautions;
    this.control = new ControlChannels(connector, QUESTION_TIME);
    this.borrowed = new ExistingQueue(topology, control, observations);
    observations.partial = topology.role.isPresent();
    Load load = plan.scenario().load();
    this.producers =
        new SharedConnection.Pool(connector, plan.options(), Scope.PRODUCER, load.producers());
    this.consumers =
        new SharedConnection.Pool(
            connector, plan.options(), Scope.CONSUMER, load.consumers() * load.groups());
    this.groups =
        IntStream.range(0, plan.groups()).mapToObj(it -> new ConsumerGroup(topology, it)).toList();
    MarkedRead read = new MarkedRead(control, topology.runName);
    this.deadLetters =
        new DeadLetters(
            topology, read, observations, cluster.version(), this::limits, this::disturbed);
    if (topology.type == QueueType.STREAM) {
      abilities.put(Log.class, new TopicLog(topology, read));
      if (plan.options().off(ClientKey.CONFIRMS)) {
        abilities.put(
            Removals.class, (Removals) (handler, giveUp) -> deadLetters.allSendsWereRead());
      }
    } else {
      abilities.put(Removals.class, deadLetters);
    }
    abilities.put(Advice.class, new RabbitAdvice(topology));
    abilities.put(Remarks.class, (Remarks) this::remarks);
    abilities.put(Disconnections.class, connector.disconnections);
    abilities.put(
        Gauges.class, new ClusterGauges(topology, connector, cluster.overseer(), observations));
    cluster.overseer().ifPresent(it -> abilities.put(Leaders.class, it.leaders(topology)));
    cluster
        .overseer()
        .flatMap(it -> it.membership(topology))
        .ifPresent(it -> abilities.put(Membership.class, it));
    this.beats = new HeartbeatStore(connector.access, plan.options(), topology.runName);
    this.heartbeat = new Heartbeat(plan.scenario(), topology.runName, beats);
    heartbeat.start();
  }

  @Override
  public int brokers() {
    return cluster
        .overseer()
        .map(ClusterAdmin::nodes)
        .filter(it -> it > 0)
        .orElse(control.nodes().size());
  }

  @Override
  public String client() {
    return "amqp-client " + ClientVersion.VERSION;
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(plan.options().inForce());
    if (plan.options().on(ClientKey.AUTO_ACK)) {
      settings
          .keySet()
          .removeAll(Set.of(ClientKey.PREFETCH.toString(), ClientKey.ACK_EVERY.toString()));
    }
    if (plan.options().off(ClientKey.CONFIRMS)) {
      settings.remove(ClientKey.CONFIRM_WINDOW.toString());
    }
    if (topology.own()) {
      settings.putAll(plan.rules().inForce());
      if (!plan.scenario().startsCluster()) {
        for (String size : List.of("x-quorum-initial-group-size", "x-initial-cluster-size")) {
          settings.computeIfPresent(Scope.TOPIC + "." + size, (name, asked) -> replicas(asked));
        }
      }
    } else {
      settings.keySet().removeIf(name -> name.startsWith(Scope.TOPIC + "."));
    }
    cluster.settings().forEach((key, value) -> settings.put(Scope.BROKER + "." + key, value));
    return settings;
  }

  @Override
  public <T> Optional<T> ability(Class<T> type) {
    return Optional.ofNullable(type.cast(abilities.get(type)));
  }

  @Override
  public Producer producer(int index) {
    return new OfficialProducer(producers.join(index), topology, observations, index);
  }

  @Override
  public Consumer consumer(int group, int index) {
    SharedConnection connection =
        consumers.join(group * plan.scenario().load().consumers() + index);
    return new GroupConsumer(connection, topology, groups.get(group), observations, index);
  }

  @Override
  public boolean joined(int group) {
    return groups.get(group).joined()
        && (topology.own() || borrowed.aloneOn(groups.get(0), this::limits));
  }

  @Override
  public boolean settled(int group, int here, int everywhere) {
    return groups.get(group).settled();
  }

  @Override
  public void keep() {
    kept = true;
  }

  @Override
  public Optional<DrainGoal> drainGoal(Deadline deadline) {
    // Reading does not shorten a stream, so only a marker shows its end.
    return topology.type == QueueType.STREAM
        ? certainDrainGoal(deadline)
        : Optional.of(
            new QueueDrainGoal(topology, groups, it -> QueueDrainGoal.whenIdle(it, control)));
  }

  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    boolean oneActive =
        topology.own()
            ? Boolean.TRUE.equals(topology.arguments().get("x-single-active-consumer"))
            : limits(topology.first().name()).filter(QueueLimits::singleActiveConsumer).isPresent();
    return Optional.of(
        new QueueDrainGoal(
            topology, groups, it -> new CertainDrain(topology, it, control, oneActive)));
  }

  @Override
  public boolean confirmsSends() {
    return plan.options().on(ClientKey.CONFIRMS);
  }

  @Override
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return new Probes(topology, control).refusalOf(body, deadline);
  }

  @Override
  public void close() {
    List<String> left = new ArrayList<>();
    try (connector;
        beats) {
      heartbeat.stop();
      if (!topology.own()) {
        if (!borrowed.sweep(connector, TIDY_TIME)) {
          left.add("some of its messages from the queue " + topology.first().name());
        }
      } else if (cluster.outlivesRun() && !kept) {
        left.addAll(topology.delete(new ControlChannels(connector, TIDY_TIME)));
        if (!plan.rules().policy().isEmpty()
            && !cluster.overseer().orElseThrow().removePolicy(topology.runName)) {
          left.add("policy " + topology.runName);
        }
      }
      if (!topology.own() || (left.isEmpty() && !kept)) {
        heartbeat.erase();
      }
    }
    if (!left.isEmpty()) {
      String named =
          left.size() > 4
              ? left.size() + " queues and exchanges whose names start with " + topology.runName
              : Words.list(left);
      throw new CannotRunException("could not remove " + named + ".");
    }
  }

  private Optional<QueueLimits> limits(String queue) {
    return cluster.overseer().flatMap(it -> it.limits(topology, queue));
  }

  /** RabbitMQ silently makes fewer replicas than were asked for, if it has fewer nodes. */
  private String replicas(String asked) {
    return knownNodes() == 0
        ? asked + " (not verified)"
        : String.valueOf(Math.min(knownNodes(), Long.parseLong(asked)));
  }

  /** 0 if the cluster does not say. */
  private int knownNodes() {
    return cluster.overseer().map(ClusterAdmin::nodes).orElse(0);
  }

  /**
   * A killed client's broken connection cannot be told from a node's crash, and one of the user's
   * nodes can restart without breaking any connection of the run's.
   */
  private boolean disturbed() {
    FaultPlan faults = plan.scenario().faults();
    return faults.external()
        || !faults.injected().stream().allMatch(FaultKind::killsClient)
        || connector.anyBroke()
        || (!plan.scenario().startsCluster() && knownNodes() != 1);
  }

  private List<Finding> remarks(Instant start) {
    List<Finding> findings = new ArrayList<>(cautions);
    findings.addAll(SettingWarnings.about(observations));
    connector.alarms.finding(start).ifPresent(findings::add);
    deadLetters.finding().ifPresent(findings::add);
    findings.addAll(RunRemarks.of(topology, cluster.version(), observations, start).findings());
    return findings;
  }
}
