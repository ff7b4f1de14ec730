package io.mqlab.rabbitmq;

import com.rabbitmq.client.impl.ClientVersion;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Heartbeat;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Removals;
import io.mqlab.api.broker.Sharing;
import io.mqlab.api.result.Finding;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scope;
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
final class RabbitSession implements Sharing.Shared {
  private static final Duration QUESTION_TIME = Duration.ofSeconds(5);
  private static final Duration TIDY_TIME = Duration.ofSeconds(10);

  /**
   * What is known of the cluster.
   *
   * @param settings those of nodes that mqlab started
   * @param outlivesRun whether what the run made must be removed
   */
  record Cluster(
      ServerVersion version,
      Optional<Overseer> overseer,
      Map<String, String> settings,
      boolean outlivesRun) {}

  private final Topology topology;
  private final Plan plan;
  private final Dialer dialer;
  private final Cluster cluster;
  private final List<Finding> cautions;
  private final Control control;
  private final Traffic traffic = new Traffic();
  private final Slot.Pool producers;
  private final Slot.Pool consumers;
  private final List<Group> groups;
  private final DeadLetters deadLetters;
  private final BorrowedQueue borrowed;
  private final Map<Class<?>, Object> abilities = new HashMap<>();
  private final BindingHeartbeat beats;
  private final Heartbeat heartbeat;
  private boolean kept;

  RabbitSession(Topology topology, Dialer dialer, Cluster cluster, List<Finding> cautions) {
    this.topology = topology;
    this.plan = topology.plan;
    this.dialer = dialer;
    this.cluster = cluster;
    this.cautions = cautions;
    this.control = new Control(dialer, QUESTION_TIME);
    this.borrowed = new BorrowedQueue(topology, control, traffic);
    traffic.partial = topology.role.isPresent();
    Load load = plan.scenario().load();
    this.producers = new Slot.Pool(dialer, plan.options(), Scope.PRODUCER, load.producers());
    this.consumers =
        new Slot.Pool(dialer, plan.options(), Scope.CONSUMER, load.consumers() * load.groups());
    this.groups =
        IntStream.range(0, plan.groups()).mapToObj(it -> new Group(topology, it)).toList();
    Tail tail = new Tail(control, topology.runName);
    this.deadLetters =
        new DeadLetters(topology, tail, traffic, cluster.version(), this::limits, this::disturbed);
    if (topology.type == QueueType.STREAM) {
      abilities.put(Log.class, new StreamLog(topology, tail));
      if (plan.options().off(Key.CONFIRMS)) {
        abilities.put(
            Removals.class, (Removals) (handler, giveUp) -> deadLetters.allSendsWereRead());
      }
    } else {
      abilities.put(Removals.class, deadLetters);
    }
    abilities.put(Advice.class, new RabbitAdvice(topology));
    abilities.put(
        Remarks.class, dialer.disconnections.before(this::remarks, plan.scenario().faults()));
    abilities.put(Gauges.class, new RabbitGauges(topology, dialer, cluster.overseer(), traffic));
    cluster.overseer().ifPresent(it -> abilities.put(Leaders.class, it.leaders(topology)));
    cluster
        .overseer()
        .flatMap(it -> it.membership(topology))
        .ifPresent(it -> abilities.put(Membership.class, it));
    this.beats = new BindingHeartbeat(dialer.access, plan.options(), topology.runName);
    this.heartbeat = new Heartbeat(plan.scenario(), topology.runName, beats);
    heartbeat.start();
  }

  @Override
  public int brokers() {
    return cluster
        .overseer()
        .map(Overseer::nodes)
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
    if (plan.options().on(Key.AUTO_ACK)) {
      settings.keySet().removeAll(Set.of(Key.PREFETCH.toString(), Key.ACK_EVERY.toString()));
    }
    if (plan.options().off(Key.CONFIRMS)) {
      settings.remove(Key.CONFIRM_WINDOW.toString());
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
    return new Publisher(producers.join(index), topology, traffic, index);
  }

  @Override
  public Consumer consumer(int group, int index) {
    Slot slot = consumers.join(group * plan.scenario().load().consumers() + index);
    return new Subscriber(slot, topology, groups.get(group), traffic, index);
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
        : Optional.of(new QueueEnds(topology, groups, it -> QueueEnds.whenIdle(it, control)));
  }

  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    boolean oneActive =
        topology.own()
            ? Boolean.TRUE.equals(topology.arguments().get("x-single-active-consumer"))
            : limits(topology.first().name()).filter(Limits::singleActiveConsumer).isPresent();
    return Optional.of(
        new QueueEnds(topology, groups, it -> new CertainEnd(topology, it, control, oneActive)));
  }

  @Override
  public boolean confirmsSends() {
    return plan.options().on(Key.CONFIRMS);
  }

  @Override
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    return new Probes(topology, control).refusalOf(body, deadline);
  }

  @Override
  public void close() {
    List<String> left = new ArrayList<>();
    try (dialer;
        beats) {
      heartbeat.stop();
      if (!topology.own()) {
        if (!borrowed.sweep(dialer, TIDY_TIME)) {
          left.add("some of its messages from the queue " + topology.first().name());
        }
      } else if (cluster.outlivesRun() && !kept) {
        left.addAll(topology.delete(new Control(dialer, TIDY_TIME)));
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

  private Optional<Limits> limits(String queue) {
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
    return cluster.overseer().map(Overseer::nodes).orElse(0);
  }

  /**
   * A killed client's broken connection cannot be told from a node's crash, and one of the user's
   * nodes can restart without breaking any connection of the run's.
   */
  private boolean disturbed() {
    FaultPlan faults = plan.scenario().faults();
    return faults.external()
        || faults.injected().size() > faults.by(FaultKind.Means.CLIENT).size()
        || dialer.anyBroke()
        || (!plan.scenario().startsCluster() && knownNodes() != 1);
  }

  private List<Finding> remarks(Instant start) {
    List<Finding> findings = new ArrayList<>(cautions);
    findings.addAll(Cautions.about(traffic));
    dialer.alarms.finding(start).ifPresent(findings::add);
    deadLetters.finding().ifPresent(findings::add);
    findings.addAll(RunRemarks.of(topology, cluster.version(), traffic, start).findings());
    return findings;
  }
}
