package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.scenario.Load;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps one consumer subscribed to its share of the group's queues, and fills its inbox. */
final class Subscriptions {
  final DeliveryBuffer inbox;
  final Optional<ForeignMessages> foreign;

  private final SharedConnection connection;
  private final Topology topology;
  private final ConsumerGroup group;
  private final ClientObservations observations;
  private final BooleanSupplier closed;
  private final Runnable wake;
  private final List<ConsumerGroup.Seat> seats;
  private final boolean autoAck;
  private final int prefetch;
  private volatile @Nullable ConsumerChannel line;
  private volatile boolean asking;
  private int renewals;

  Subscriptions(
      SharedConnection connection,
      Topology topology,
      ConsumerGroup group,
      ClientObservations observations,
      int member,
      BooleanSupplier closed) {
    ClientSettings settings = topology.plan.options();
    Load load = topology.plan.scenario().load();
    this.inbox = new DeliveryBuffer(Math.max(1, load.consumers() * load.groups()));
    this.connection = connection;
    this.wake = inbox::wake;
    this.topology = topology;
    this.group = group;
    this.observations = observations;
    this.closed = closed;
    this.autoAck = settings.on(ClientKey.AUTO_ACK);
    this.prefetch = autoAck ? 0 : settings.number(ClientKey.PREFETCH);
    this.foreign =
        topology.own()
            ? Optional.empty()
            : Optional.of(new ForeignMessages(topology.runName, prefetch, observations));
    this.renewals = group.renewals.get();
    this.seats = group.sit(member, inbox);
  }

  /** The latest channel, which may have died; null before the first. */
  @Nullable ConsumerChannel line() {
    return line;
  }

  void leaveGroup() {
    group.leave(seats);
  }

  /** Makes one attempt at whatever is missing: the connection, the channel, a subscription. */
  void subscribe(Consumer.Handler handler) {
    if (renewals != group.renewals.get()) {
      renewals = group.renewals.get();
      connection.drop();
    }
    List<ConsumerGroup.Seat> vacant = seats.stream().filter(seat -> seat.live().isEmpty()).toList();
    if (vacant.isEmpty()) {
      return;
    }
    AmqpConnection connection = null;
    asking = true;
    try {
      connection = this.connection.link();
      ConsumerChannel on = lineOn(connection);
      for (ConsumerGroup.Seat seat : available(connection, vacant)) {
        Feed feed = new Feed(on, seat.reading);
        Map<String, Object> from =
            topology.type == QueueType.STREAM
                ? Map.of("x-stream-offset", seat.reading.nextOffset)
                : Map.of();
        on.consumerTags.add(
            on.channel.basicConsume(seat.reading.queue.name(), autoAck, from, feed));
        seat.subscription = feed.subscription;
        handler.reassigned();
      }
    } catch (IOException | ShutdownSignalException e) {
      if (ClientErrors.reply(e).filter(reply -> reply.code() == AMQP.ACCESS_REFUSED).isPresent()) {
        throw new CannotRunException(
            "a consumer was refused: " + ClientErrors.describe(e) + ".", e);
      }
      if (connection != null) {
        connection.dropUnlessSpared(e);
      }
    } finally {
      asking = false;
    }
  }

  private ConsumerChannel lineOn(AmqpConnection connection) throws IOException {
    ConsumerChannel on = line;
    if (on == null || !on.isOpen()) {
      on = new ConsumerChannel(connection, connection.channel());
      connection.watch.watch(on.channel);
      if (prefetch > 0) {
        on.channel.basicQos(prefetch);
      }
      connection.wire.beforeEachRead().remove(wake);
      connection.wire.beforeEachRead().add(wake);
      line = on;
    }
    return on;
  }

  /**
   * Asks after the queues on another channel, since a refusal closes the channel, and with it the
   * subscriptions to the queues that are well.
   */
  private List<ConsumerGroup.Seat> available(
      AmqpConnection connection, List<ConsumerGroup.Seat> vacant) throws IOException {
    List<ConsumerGroup.Seat> available = new ArrayList<>();
    Channel probe = connection.channel();
    for (ConsumerGroup.Seat seat : vacant) {
      try {
        probe.queueDeclarePassive(seat.reading.queue.name());
        available.add(seat);
      } catch (IOException e) {
        if (!ClientErrors.sparesConnection(e)) {
          throw e;
        }
        probe = connection.channel();
        ClientErrors.Reply reply = ClientErrors.reply(e).orElseThrow();
        if (reply.noSuchQueue() && topology.own() && !topology.guest()) {
          topology.restore(probe, seat.reading.queue);
          available.add(seat);
        } else if (reply.code() != AMQP.NOT_FOUND) {
          available.add(seat);
        }
      }
    }
    probe.abort();
    return available;
  }

  /** One subscription's end of the connection's thread. */
  final class Feed extends DefaultConsumer {
    final ConsumerChannel on;
    final ConsumerGroup.Reading reading;
    final ConsumerGroup.Subscription subscription;
    // The answer to a question comes on this thread too, so it must not wait meanwhile.
    private final BooleanSupplier mayWait;

    private Feed(ConsumerChannel on, ConsumerGroup.Reading reading) {
      super(on.channel);
      this.on = on;
      this.reading = reading;
      this.subscription = new ConsumerGroup.Subscription(on::isOpen);
      this.mayWait = () -> !asking && !closed.getAsBoolean() && on.isOpen();
    }

    @Override
    public void handleDelivery(
        String consumerTag,
        com.rabbitmq.client.Envelope frame,
        AMQP.BasicProperties properties,
        byte[] body) {
      if (frame.isRedeliver()) {
        observations.mostRedeliveries.accumulate(Messages.number(properties, "x-delivery-count"));
      }
      foreign.ifPresent(it -> it.note(properties, body));
      inbox.add(new DeliveryBuffer.Delivery(this, frame.getDeliveryTag(), properties, body));
      if (prefetch == 0) {
        if (inbox.full(body.length)) {
          on.link.watch.unread = true;
        }
        inbox.awaitRoom(body.length, mayWait);
      }
    }

    @Override
    public void handleCancel(String consumerTag) {
      subscription.cancelled = true;
      on.link.watch.cancelled(reading.queue.name());
      if (topology.type == QueueType.STREAM) {
        // The next subscription starts after what has been handled, so the rest must not be.
        on.link.drop();
      }
    }
  }
}
