package io.mqlab.rabbitmq.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Removals;
import io.mqlab.rabbitmq.client.AmqpConnection;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Messages;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the queues removed by their rules, and whether anything may have gone without a trace. */
public final class DeadLetters implements Removals {
  private static final Duration STRAGGLER_TIME = Duration.ofMillis(300);
  private static final Map<String, String> RULES =
      Map.of("expired", "a TTL", "maxlen", "a length limit", "delivery_limit", "a delivery limit");

  private final Topology topology;
  private final MarkedRead reader;
  private final ClientObservations observations;
  private final ServerVersion version;
  private final ClusterAdmin admin;
  private final BooleanSupplier disturbed;
  private boolean anyRead;
  private @Nullable Finding doubt;

  /** The last says whether a node may have failed or been cut off. */
  public DeadLetters(
      Topology topology,
      MarkedRead reader,
      ClientObservations observations,
      ServerVersion version,
      ClusterAdmin admin,
      BooleanSupplier disturbed) {
    this.topology = topology;
    this.reader = reader;
    this.observations = observations;
    this.version = version;
    this.admin = admin;
    this.disturbed = disturbed;
  }

  @Override
  public boolean read(Handler handler, BooleanSupplier giveUp) {
    // Asked first, since the read of the dead letters may take all the time that there is.
    Optional<QueueLimits> limits = admin.limits(topology, topology.first().name());
    boolean acted = limits.filter(this::mayHaveActed).isPresent();
    Deadline brief = Clock.SYSTEM.after(Duration.ofSeconds(10));
    // Where no rule can have acted, a broken queue of dead letters is not worth a long wait.
    BooleanSupplier enough = () -> giveUp.getAsBoolean() || (!acted && !anyRead && brief.passed());
    boolean allRead =
        topology.deadLetterQueue().filter(it -> readAll(it, handler, enough)).isPresent();
    doubt = doubt(limits, acted || anyRead, allRead);
    return doubt == null && allSendsWereRead();
  }

  /** Without confirms, a send counts as acknowledged while it may still be in the socket. */
  public boolean allSendsWereRead() {
    if (observations.unconfirmedConnections.stream().noneMatch(AmqpConnection::cutShort)) {
      return true;
    }
    doubt =
        unseen(
            "mqlab closed a connection without confirms before the broker had read all of it",
            "Set producer.confirms=true.");
    return false;
  }

  /** Why missing messages could not be called lost, if they could not. */
  public Optional<Finding> finding() {
    return Optional.ofNullable(doubt);
  }

  private @Nullable Finding doubt(Optional<QueueLimits> limits, boolean acted, boolean allRead) {
    if (observations.foreignConsumers.get()) {
      return unseen("another program was consuming from the queue", "Use a queue of mqlab's own.");
    }
    if (observations.partial && topology.plan.options().on(ClientKey.AUTO_ACK)) {
      return unseen(
          "it may have been on its way to a worker's consumer as that left",
          "Set consumer.auto-ack=false.");
    }
    if (observations.partial && topology.plan.options().off(ClientKey.CONFIRMS)) {
      return unseen(
          "a worker may have closed its connection before the broker had read all of it",
          "Set producer.confirms=true.");
    }
    if (!topology.own()) {
      return unseen(
          "another program, or a rule of the queue, may have taken it from your queue unseen",
          "Leave out --topic, and give the same arguments with --set.");
    }
    if (limits.isEmpty()) {
      return unseen(
          "mqlab could not read whether a policy gives the queues a TTL or a limit",
          "Give --management-url, with a user who may see the queues.");
    }
    if (limits.get().delaysRetries()) {
      return unseen("the queues may be keeping messages back for a delayed retry", null);
    }
    if (limits.get().expires() && topology.anyRestored()) {
      return unseen("a queue may have expired, and its messages with it", null);
    }
    if (!acted) {
      return null;
    }
    if (!allRead) {
      return unseen("the dead letters could not be read to their end", null);
    }
    if (disturbed.getAsBoolean() && observations.partial) {
      return unseen(
          "a node may have failed, which can drop dead letters, and no one worker can tell whether"
              + " a limit made any. From RabbitMQ 4.0, a quorum queue has a delivery limit of 20"
              + " though none is set",
          "Run the load from one process.");
    }
    if (disturbed.getAsBoolean()) {
      return unseen(
          "a TTL or a limit was in reach, and a node may have failed, which can drop dead letters",
          "Test faults without the TTL or the limit.");
    }
    return topology
            .deadLetterQueue()
            .flatMap(queue -> admin.limits(topology, queue))
            .filter(it -> !it.mayHaveActedOnDeadLetters(observations, version))
            .isPresent()
        ? null
        : unseen("a policy of the cluster may have removed dead letters too", null);
  }

  private boolean mayHaveActed(QueueLimits limits) {
    ClientSettings settings = topology.plan.options();
    // A message loses its own TTL when it becomes a dead letter.
    boolean holdsTheLoad =
        topology.deadLetterName().equals(limits.arguments().get("x-dead-letter-exchange"));
    return limits.mayHaveActed(observations, version)
        || (holdsTheLoad
            && settings.has(ClientKey.EXPIRATION)
            && settings.number(ClientKey.EXPIRATION) <= observations.ageMillis());
  }

  private boolean readAll(String queue, Handler handler, BooleanSupplier giveUp) {
    Map<String, Integer> groups = topology.groupsByQueue();
    AtomicLong seen = new AtomicLong();
    MarkedRead.Sink sink =
        (properties, body) -> {
          Integer group =
              groups.get(String.valueOf(Messages.header(properties, "x-first-death-queue")));
          String rule =
              RULES.get(String.valueOf(Messages.header(properties, "x-first-death-reason")));
          if (group != null
              && rule != null
              && Messages.marker(properties, topology.runName) == null) {
            anyRead = true;
            seen.incrementAndGet();
            handler.removed(group, rule, body, Messages.envelope(properties));
          }
          return true;
        };
    // The last dead letters may be on their way from another node, and nothing orders them.
    Clock.SYSTEM.after(STRAGGLER_TIME).sleep();
    for (long before = -1; before != seen.get(); ) {
      before = seen.get();
      if (!reader.read(queue, Map::of, sink, giveUp)) {
        return false;
      }
    }
    return true;
  }

  private static Finding unseen(String why, @Nullable String remedy) {
    return new Finding(
        "removals-unseen",
        Finding.Severity.INFO,
        "queues",
        "A missing message with no dead letter is not counted as lost, because " + why + ".",
        remedy);
  }
}
