package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.ability.Sharing;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.scenario.Load;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.wire.WireChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps one consumer subscribed to its share of the group's queues, and fills its buffer. */
final class Subscriptions {
  final DeliveryBuffer buffer;
  final Optional<ForeignMessages> foreign;

  private final SharedConnection shared;
  private final Topology topology;
  private final ConsumerGroup group;
  private final ClientObservations observations;
  private final BooleanSupplier closed;
  private final Runnable wake;
  private final List<ConsumerGroup.Assignment> assignments;
  private final boolean autoAck;
  private final int prefetch;
  private volatile @Nullable ConsumerChannel current;
  private volatile boolean asking;
  private int renewals;

  Subscriptions(
      SharedConnection shared,
      Topology topology,
      ConsumerGroup group,
      ClientObservations observations,
      int member,
      BooleanSupplier closed) {
    ClientSettings settings = topology.plan.options();
    Load load = topology.plan.scenario().load();
    this.buffer = new DeliveryBuffer(Math.max(1, load.consumers() * load.groups()));
    this.shared = shared;
    this.wake = buffer::wake;
    this.topology = topology;
    this.group = group;
    this.observations = observations;
    this.closed = closed;
    this.autoAck = settings.on(ClientKey.AUTO_ACK);
    this.prefetch = autoAck ? 0 : settings.number(ClientKey.PREFETCH);
    this.foreign =
        topology.own()
            ? Optional.empty()
            : Optional.of(
                new ForeignMessages(topology.runName, prefetch, group.sweeping, observations));
    this.renewals = group.renewals.get();
    this.assignments = group.assign(member, buffer);
  }

  /** The latest channel, which may have died; null before the first. */
  @Nullable ConsumerChannel current() {
    return current;
  }

  void leaveGroup() {
    group.leave(assignments);
  }

  /** Makes one attempt at whatever is missing: the connection, the channel, a subscription. */
  void subscribe(Consumer.Handler handler) {
    if (renewals != group.renewals.get()) {
      renewals = group.renewals.get();
      shared.drop();
    }
    List<ConsumerGroup.Assignment> unsubscribed =
        assignments.stream().filter(assignment -> assignment.live().isEmpty()).toList();
    if (unsubscribed.isEmpty()) {
      return;
    }
    AmqpConnection connection = null;
    asking = true;
    try {
      connection = shared.connect();
      ConsumerChannel on = channelOn(connection);
      for (ConsumerGroup.Assignment assignment : available(connection, unsubscribed)) {
        Listener listener = new Listener(on, assignment.source);
        Map<String, Object> from =
            topology.type == QueueType.STREAM
                ? Map.of("x-stream-offset", assignment.source.nextOffset)
                : Map.of();
        // With none, the broker chooses it.
        String tag = on.wire == null ? "" : on.wire.add(listener);
        on.consumerTags.add(
            on.channel.basicConsume(
                assignment.source.queue.name(), autoAck, tag, false, false, from, listener));
        assignment.subscription = listener.subscription;
        handler.reassigned();
      }
    } catch (IOException | ShutdownSignalException e) {
      if (ClientErrors.is(e, AMQP.ACCESS_REFUSED)) {
        throw ClientErrors.failure("a consumer was refused", e);
      }
      if (connection != null) {
        connection.dropUnlessSpared(e);
      }
    } finally {
      asking = false;
    }
  }

  private ConsumerChannel channelOn(AmqpConnection connection) throws IOException {
    ConsumerChannel on = current;
    if (on == null || !on.isOpen()) {
      on = new ConsumerChannel(connection, connection.channel());
      connection.watch.watch(on.channel);
      if (prefetch > 0) {
        on.channel.basicQos(prefetch);
      }
      connection.socket.beforeEachRead.remove(wake);
      connection.socket.beforeEachRead.add(wake);
      current = on;
    }
    return on;
  }

  /**
   * Asks after the queues on another channel, since a refusal closes the channel, and with it the
   * subscriptions to the queues that are well.
   */
  private List<ConsumerGroup.Assignment> available(
      AmqpConnection connection, List<ConsumerGroup.Assignment> unsubscribed) throws IOException {
    List<ConsumerGroup.Assignment> available = new ArrayList<>();
    Channel probe = connection.channel();
    for (ConsumerGroup.Assignment assignment : unsubscribed) {
      try {
        probe.queueDeclarePassive(assignment.source.queue.name());
        available.add(assignment);
      } catch (IOException e) {
        if (!ClientErrors.sparesConnection(e)) {
          throw e;
        }
        probe = connection.channel();
        ClientErrors.Reply reply = ClientErrors.reply(e).orElseThrow();
        if (reply.noSuchQueue() && topology.own() && topology.role != Sharing.Role.PARTICIPANT) {
          topology.restore(probe, assignment.source.queue);
          available.add(assignment);
        } else if (reply.code() != AMQP.NOT_FOUND) {
          available.add(assignment);
        }
      }
    }
    probe.abort();
    return available;
  }

  /** One subscription's end of the connection's thread. */
  final class Listener extends DefaultConsumer implements WireChannel.Subscriber {
    final ConsumerChannel on;
    final ConsumerGroup.GroupQueue source;
    final ConsumerGroup.Subscription subscription;
    // The answer to a question comes on this thread too, so it must not wait meanwhile.
    private final BooleanSupplier mayWait;

    private Listener(ConsumerChannel on, ConsumerGroup.GroupQueue source) {
      super(on.channel);
      this.on = on;
      this.source = source;
      this.subscription = new ConsumerGroup.Subscription(on::isOpen);
      this.mayWait = () -> !asking && !closed.getAsBoolean() && on.isOpen();
    }

    @Override
    public void handleDelivery(
        String consumerTag,
        com.rabbitmq.client.Envelope frame,
        AMQP.BasicProperties properties,
        byte[] body) {
      arrived(frame.getDeliveryTag(), frame.isRedeliver(), properties, body);
    }

    @Override
    public void arrived(
        long tag, boolean redelivered, AMQP.BasicProperties properties, byte[] body) {
      if (redelivered) {
        observations.mostRedeliveries.accumulate(Messages.number(properties, "x-delivery-count"));
      }
      foreign.ifPresent(it -> it.note(properties, body));
      buffer.add(new DeliveryBuffer.Delivery(this, tag, properties, body));
      if (prefetch == 0) {
        if (buffer.full(body.length)) {
          on.connection.watch.unread = true;
        }
        buffer.awaitRoom(body.length, mayWait);
      }
    }

    @Override
    public void handleCancel(String consumerTag) {
      subscription.cancelled = true;
      on.connection.watch.cancelled(source.queue.name());
      if (topology.type == QueueType.STREAM) {
        // The next subscription starts after what has been handled, so the rest must not be.
        on.connection.drop();
      }
    }
  }
}
