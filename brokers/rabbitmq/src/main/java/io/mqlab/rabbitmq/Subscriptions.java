package io.mqlab.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.scenario.Load;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps one consumer subscribed to its share of the group's queues, and fills its inbox. */
final class Subscriptions {
  final Inbox inbox;
  final Optional<ForeignMessages> foreign;

  private final Slot slot;
  private final Topology topology;
  private final Group group;
  private final Traffic traffic;
  private final BooleanSupplier closed;
  private final Runnable wake;
  private final List<Group.Seat> seats;
  private final boolean autoAck;
  private final int prefetch;
  private volatile @Nullable ConsumerLine line;
  private volatile boolean asking;
  private int renewals;

  Subscriptions(
      Slot slot,
      Topology topology,
      Group group,
      Traffic traffic,
      int member,
      BooleanSupplier closed) {
    Options options = topology.plan.options();
    Load load = topology.plan.scenario().load();
    this.inbox = new Inbox(Math.max(1, load.consumers() * load.groups()));
    this.slot = slot;
    this.wake = inbox::wake;
    this.topology = topology;
    this.group = group;
    this.traffic = traffic;
    this.closed = closed;
    this.autoAck = options.on(Key.AUTO_ACK);
    this.prefetch = autoAck ? 0 : options.number(Key.PREFETCH);
    this.foreign =
        topology.own()
            ? Optional.empty()
            : Optional.of(new ForeignMessages(topology.runName, prefetch, traffic));
    this.renewals = group.renewals.get();
    this.seats = group.sit(member, inbox);
  }

  /** The latest channel, which may have died; null before the first. */
  @Nullable ConsumerLine line() {
    return line;
  }

  void leaveGroup() {
    group.leave(seats);
  }

  /** Makes one attempt at whatever is missing: the connection, the channel, a subscription. */
  void subscribe(Consumer.Handler handler) {
    if (renewals != group.renewals.get()) {
      renewals = group.renewals.get();
      slot.drop();
    }
    List<Group.Seat> vacant = seats.stream().filter(seat -> seat.live().isEmpty()).toList();
    if (vacant.isEmpty()) {
      return;
    }
    Link link = null;
    asking = true;
    try {
      link = slot.link();
      ConsumerLine on = lineOn(link);
      for (Group.Seat seat : available(link, vacant)) {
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
      if (Failures.reply(e).filter(reply -> reply.code() == AMQP.ACCESS_REFUSED).isPresent()) {
        throw new CannotRunException("a consumer was refused: " + Failures.describe(e) + ".", e);
      }
      if (link != null) {
        link.dropUnlessSpared(e);
      }
    } finally {
      asking = false;
    }
  }

  private ConsumerLine lineOn(Link link) throws IOException {
    ConsumerLine on = line;
    if (on == null || !on.isOpen()) {
      on = new ConsumerLine(link, link.channel());
      link.watch.watch(on.channel);
      if (prefetch > 0) {
        on.channel.basicQos(prefetch);
      }
      link.wire.beforeEachRead().remove(wake);
      link.wire.beforeEachRead().add(wake);
      line = on;
    }
    return on;
  }

  /**
   * Asks after the queues on another channel, since a refusal closes the channel, and with it the
   * subscriptions to the queues that are well.
   */
  private List<Group.Seat> available(Link link, List<Group.Seat> vacant) throws IOException {
    List<Group.Seat> available = new ArrayList<>();
    Channel probe = link.channel();
    for (Group.Seat seat : vacant) {
      try {
        probe.queueDeclarePassive(seat.reading.queue.name());
        available.add(seat);
      } catch (IOException e) {
        if (!Failures.sparesConnection(e)) {
          throw e;
        }
        probe = link.channel();
        Failures.Reply reply = Failures.reply(e).orElseThrow();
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
    final ConsumerLine on;
    final Group.Reading reading;
    final Group.Subscription subscription;
    // The answer to a question comes on this thread too, so it must not wait meanwhile.
    private final BooleanSupplier mayWait;

    private Feed(ConsumerLine on, Group.Reading reading) {
      super(on.channel);
      this.on = on;
      this.reading = reading;
      this.subscription = new Group.Subscription(on::isOpen);
      this.mayWait = () -> !asking && !closed.getAsBoolean() && on.isOpen();
    }

    @Override
    public void handleDelivery(
        String consumerTag,
        com.rabbitmq.client.Envelope frame,
        AMQP.BasicProperties properties,
        byte[] body) {
      if (frame.isRedeliver()) {
        traffic.mostRedeliveries.accumulate(Messages.number(properties, "x-delivery-count"));
      }
      foreign.ifPresent(it -> it.note(properties, body));
      inbox.add(new Inbox.Delivery(this, frame.getDeliveryTag(), properties, body));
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
