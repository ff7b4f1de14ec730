package io.mqlab.rabbitmq;

import com.rabbitmq.client.impl.ClientVersion;
import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.ConsumerSet;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Removals;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.admin.ClusterAdmin;
import io.mqlab.rabbitmq.admin.ClusterGauges;
import io.mqlab.rabbitmq.admin.ControlChannels;
import io.mqlab.rabbitmq.admin.DeadLetters;
import io.mqlab.rabbitmq.admin.DrainGoals;
import io.mqlab.rabbitmq.admin.ExistingQueue;
import io.mqlab.rabbitmq.admin.HeartbeatStore;
import io.mqlab.rabbitmq.admin.MarkedRead;
import io.mqlab.rabbitmq.admin.Probes;
import io.mqlab.rabbitmq.admin.TopicLog;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.ChannelProducer;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.client.ConsumerLoop;
import io.mqlab.rabbitmq.client.GroupConsumer;
import io.mqlab.rabbitmq.client.SharedConnection;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.RabbitAdvice;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
   */
  record Cluster(ServerVersion version, ClusterAdmin admin, Map<String, String> settings) {}

  private final Topology topology;
  private final QueuePlan plan;
  private final Connector connector;
  private final Cluster cluster;

  private final ControlChannels control;
  private final ClientObservations observations;
  private final SharedConnection.Pool producers;
  private final SharedConnection.Pool consumers;
  private final List<ConsumerGroup> groups;

  private final ExistingQueue existing;
  private final List<Object> abilities = new ArrayList<>();
  private final HeartbeatStore heartbeatStore;
  private final Heartbeat heartbeat;
  private Sharing.Role role;

  RabbitSession(
      Topology topology,
      Connector connector,
      Cluster cluster,
      Map<ClusterAccess.Endpoint, Throwable> unreached) {
    this.topology = topology;
    this.plan = topology.plan;
    this.connector = connector;
    this.cluster = cluster;
    this.role = topology.role;
    this.observations = new ClientObservations(role.shared());
    this.control = new ControlChannels(connector, QUESTION_TIME);
    this.existing = new ExistingQueue(topology, control, observations);

    Load load = plan.scenario().load();
    this.producers =
        new SharedConnection.Pool(connector, plan.options(), Scope.PRODUCER, load.producers());
    this.consumers =
        new SharedConnection.Pool(
            connector, plan.options(), Scope.CONSUMER, load.consumers() * load.groups());
    this.groups =
        IntStream.range(0, plan.groups())
            .mapToObj(it -> new ConsumerGroup(topology, it, false))
            .toList();
    MarkedRead reader = new MarkedRead(control, topology.runName);
    DeadLetters deadLetters =
        new DeadLetters(
            topology, reader, observations, cluster.version(), cluster.admin(), this::disturbed);
    if (topology.type != QueueType.STREAM) {
      abilities.add(deadLetters);
    } else {
      abilities.add(new TopicLog(topology, reader));
      if (!confirmsSends()) {
        abilities.add((Removals) (handler, giveUp) -> deadLetters.allSendsWereRead());
      }
    }
    abilities.add(new RabbitAdvice(topology));
    abilities.add(
        new SessionRemarks(
            topology, cluster.version(), connector, unreached, observations, deadLetters));
    abilities.add(connector.disconnections);
    // One that resubscribes, works on a message or holds up its connection would stop its
    // neighbours.
    if (load.consumers() * load.groups() > Load.MOST_WITH_A_THREAD_EACH
        && plan.scenario().mode() != Mode.VERIFY
        && !plan.scenario().faults().any()
        && load.processingTime().isZero()
        && plan.options().off(ClientKey.AUTO_ACK)
        && plan.options().number(ClientKey.PREFETCH) > 0) {
      abilities.add(
          (ConsumerSet.Factory)
              members -> new ConsumerLoop(members, it -> consumer(it.group(), it.index())));
    }
    abilities.add(
        new ClusterGauges(
            topology,
            connector.alarms,
            new ControlChannels(connector, ClusterGauges.QUESTION_TIME),
            cluster.admin(),
            observations));
    abilities.addAll(cluster.admin().abilities(topology));
    this.heartbeatStore = new HeartbeatStore(connector.access, plan.options(), topology.runName);
    this.heartbeat = new Heartbeat(plan.scenario(), topology.runName, heartbeatStore);
    heartbeat.start();
  }

  @Override
  public int brokers() {
    return cluster.admin().nodes() > 0 ? cluster.admin().nodes() : control.nodes().size();
  }

  @Override
  public String client() {
    return (plan.options().wire ? "mqlab wire client, connected by " : "")
        + "amqp-client "
        + ClientVersion.VERSION;
  }

  @Override
  public boolean sendsOnWire() {
    return true;
  }

  @Override
  public long openFiles(int producersHere, int consumersHere) {
    return producers.connectionsOf(producersHere) + consumers.connectionsOf(consumersHere);
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(plan.options().inForce());
    if (plan.options().on(ClientKey.AUTO_ACK)) {
      settings.remove(ClientKey.PREFETCH.toString());
      settings.remove(ClientKey.ACK_EVERY.toString());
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
    settings.putAll(Scope.BROKER.qualify(cluster.settings()));
    return settings;
  }

  @Override
  public List<?> abilities() {
    return abilities;
  }

  @Override
  public Producer producer(int index) {
    return new ChannelProducer(producers.join(index), topology, observations, index);
  }

  @Override
  public GroupConsumer consumer(int group, int index) {
    SharedConnection connection =
        consumers.join(group * plan.scenario().load().consumers() + index);
    return new GroupConsumer(connection, topology, groups.get(group), observations, index);
  }

  @Override
  public boolean joined(int group) {
    return groups.get(group).joined()
        && (topology.own() || existing.aloneOn(groups.get(0), cluster.admin()));
  }

  @Override
  public boolean settled(int group, int here, int everywhere) {
    return groups.get(group).settled();
  }

  @Override
  public void keep() {
    role = Sharing.Role.KEEPER;
  }

  @Override
  public Optional<DrainGoal> drainGoal(Deadline deadline) {
    return Optional.of(new DrainGoals(topology, groups, control, cluster.admin()).offered());
  }

  @Override
  public Optional<DrainGoal> certainDrainGoal(Deadline deadline) {
    return Optional.of(new DrainGoals(topology, groups, control, cluster.admin()).certain());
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
        heartbeatStore) {
      heartbeat.stop();
      if (!topology.own()) {
        if (!existing.sweep(connector, TIDY_TIME)) {
          left.add("some of its messages from the queue " + topology.first().name());
        }
      } else if (role.removes()) {
        left.addAll(topology.delete(new ControlChannels(connector, TIDY_TIME)));
        if (!plan.rules().policy().isEmpty() && !cluster.admin().removePolicy(topology.runName)) {
          left.add("policy " + topology.runName);
        }
      }
      if (!topology.own() || (left.isEmpty() && role != Sharing.Role.KEEPER)) {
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

  /** RabbitMQ silently makes fewer replicas than were asked for, if it has fewer nodes. */
  private String replicas(String asked) {
    return cluster.admin().nodes() == 0
        ? asked + " (not verified)"
        : String.valueOf(Math.min(cluster.admin().nodes(), Long.parseLong(asked)));
  }

  /**
   * A killed client's broken connection cannot be told from a node's crash, and one of the user's
   * nodes can restart without breaking any connection of the run's.
   */
  private boolean disturbed() {
    FaultPlan faults = plan.scenario().faults();
    return faults.external()
        || !faults.injected().stream().allMatch(FaultKind::strikesClient)
        || connector.anyBroke()
        || (!plan.scenario().startsCluster() && cluster.admin().nodes() != 1);
  }
}
