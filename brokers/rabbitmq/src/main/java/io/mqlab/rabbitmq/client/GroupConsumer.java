package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A consumer: hands on what its subscriptions deliver, and acknowledges it. */
public final class GroupConsumer implements Consumer {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(250);
  private static final long LONGEST_HELD_NANOS = 1_000_000;
  private static final long LONGEST_POLL_NANOS = 100_000_000;

  private final SharedConnection connection;
  private final Topology topology;
  private final ConsumerGroup group;
  private final Optional<ForeignMessages> foreign;
  final DeliveryBuffer buffer;
  private final Subscriptions subscriptions;
  private final boolean autoAck;
  private final int ackEvery;
  private final AtomicBoolean closed = new AtomicBoolean();
  private Deadline nextCheck = Clock.SYSTEM.after(Duration.ZERO);

  public GroupConsumer(
      SharedConnection connection,
      Topology topology,
      ConsumerGroup group,
      ClientObservations observations,
      int member) {
    ClientSettings settings = topology.plan.options();
    this.connection = connection;
    this.topology = topology;
    this.group = group;
    this.autoAck = settings.on(ClientKey.AUTO_ACK);
    this.ackEvery = settings.number(ClientKey.ACK_EVERY);
    this.subscriptions =
        new Subscriptions(connection, topology, group, observations, member, closed::get);
    this.buffer = subscriptions.buffer;
    this.foreign = subscriptions.foreign;
  }

  @Override
  public void poll(Duration wait, Handler handler) {
    Deadline deadline = Clock.SYSTEM.after(wait);
    if (!closed.get() && nextCheck.passed()) {
      subscriptions.subscribe(handler);
      nextCheck = Clock.SYSTEM.after(BETWEEN_ATTEMPTS);
    }
    if (closed.get()) {
      deadline.sleep();
    } else if (buffer.await(deadline)) {
      try {
        deliverBuffered(handler);
      } finally {
        flush();
      }
    } else {
      // Nothing is coming to fill the batch.
      acknowledgeOwed();
      flush();
    }
  }

  @Override
  public void kill() {
    if (closed.compareAndSet(false, true)) {
      subscriptions.leaveGroup();
      connection.drop();
      connection.leave(null, Connector.GOODBYE_TIME);
    }
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      subscriptions.leaveGroup();
      acknowledgeOwed();
      flush();
      ConsumerChannel on = subscriptions.current();
      if (on != null && foreign.filter(ForeignMessages::any).isPresent()) {
        // Each return to the queue counts towards a delivery limit. So these go back only once,
        // with the session's connections, when no consumer of the run is left to get them again.
        retire(on, foreign.get());
        return;
      }
      connection.leave(on == null ? null : on.channel, Connector.GOODBYE_TIME);
    }
  }

  /** Stops the deliveries but keeps the channel, with only the foreign messages unacknowledged. */
  private void retire(ConsumerChannel on, ForeignMessages others) {
    try {
      for (String tag : on.consumerTags) {
        on.channel.basicCancel(tag);
      }
      for (DeliveryBuffer.Delivery next; (next = buffer.peek()) != null; buffer.done()) {
        if (next.listener().on == on && !others.includes(next.properties(), next.body())) {
          on.channel.basicAck(next.tag(), false);
        }
      }
    } catch (IOException | ShutdownSignalException e) {
      on.connection.dropUnlessSpared(e);
    }
  }

  private void deliverBuffered(Handler handler) {
    long began = System.nanoTime();
    long flushed = began;
    int count = 0;
    for (DeliveryBuffer.Delivery next; !closed.get() && (next = buffer.peek()) != null; ) {
      // What a dead channel leaves unacknowledged is delivered again.
      if ((autoAck || next.listener().on.isOpen()) && deliver(next, handler)) {
        count++;
      }
      buffer.done();
      long now = System.nanoTime();
      if (now - flushed > LONGEST_HELD_NANOS) {
        flush();
        flushed = now;
        if (now - began > LONGEST_POLL_NANOS) {
          break;
        }
      }
    }
    group.handled.add(count);
  }

  /** Returns whether it was a message of the load. */
  private boolean deliver(DeliveryBuffer.Delivery delivery, Handler handler) {
    Subscriptions.Listener listener = delivery.listener();
    String marker = Messages.marker(delivery.properties(), topology.runName);
    byte[] envelope = Messages.envelope(delivery.properties());
    long offset = topology.type == QueueType.STREAM ? Messages.offset(delivery.properties()) : -1;
    if (marker != null) {
      listener.subscription.markers.add(marker);
    } else if (foreign.isPresent()
        && foreign.get().includes(delivery.properties(), delivery.body())) {
      foreign.get().hold();
      return false;
    } else {
      Topology.Queue queue = listener.source.queue;
      handler.delivered(queue.topic(), queue.partition(), offset, delivery.body(), envelope);
    }
    if (offset >= 0 && !closed.get()) {
      listener.source.nextOffset = offset + 1;
    }
    if (!autoAck && listener.on.owe(delivery.tag()) >= ackEvery) {
      acknowledgeOwed();
    }
    return marker == null;
  }

  private void acknowledgeOwed() {
    ConsumerChannel on = subscriptions.current();
    if (on != null) {
      on.acknowledgeOwed(ackEvery > 1);
    }
  }

  private void flush() {
    ConsumerChannel on = subscriptions.current();
    if (on != null) {
      on.flush();
    }
  }
}
