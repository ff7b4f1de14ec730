package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.wire.WireChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A producer: one channel at a time, on which no message is ever sent twice. */
public final class ChannelProducer implements Producer {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(100);
  // Without confirms, only the goodbye shows that the broker has read all that was written.
  private static final Duration UNCONFIRMED_GOODBYE_TIME = Duration.ofSeconds(30);
  private static final int MOST_HELD = 64;
  private static final SendError CLOSED =
      ClientErrors.inDoubt("ProducerClosed", "the producer ended before the confirm came");

  /** A queue that has the message may still fail to say so, as when its leader is replaced. */
  public static final SendError NACK =
      new SendError(
          SendError.Kind.REFUSED_MAYBE_WRITTEN,
          "Nack",
          "the broker sent basic.nack, as a full or failing queue does");

  private record ConfirmChannel(
      AmqpConnection connection,
      Channel channel,
      @Nullable WireChannel wire,
      ConfirmWindow window,
      Map<Integer, String> routes) {}

  private final SharedConnection shared;
  private final Topology topology;
  private final ClientObservations observations;
  private final boolean confirms;
  private final boolean mandatory;
  private final int window;
  private final int partitions;
  private final Duration connectTime;
  private final RoundRobin roundRobin;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable ConfirmChannel current;
  private String lastError = "the producer was closed";
  private boolean corked;
  private int held;

  private long bytes;

  public ChannelProducer(
      SharedConnection shared, Topology topology, ClientObservations observations, int index) {
    ClientSettings settings = topology.plan.options();
    this.shared = shared;
    this.topology = topology;
    this.observations = observations;
    this.confirms = settings.on(ClientKey.CONFIRMS);
    this.mandatory = settings.on(ClientKey.MANDATORY);
    this.window = settings.number(ClientKey.CONFIRM_WINDOW);
    this.partitions = topology.plan.partitions();
    this.connectTime = settings.duration(ClientKey.CONFIRM_TIMEOUT);
    this.roundRobin = new RoundRobin(topology, index);
    connect();
  }

  public static SendError errorOf(Return returned) {
    return new SendError(
        SendError.Kind.REFUSED,
        "Returned",
        "the broker returned the message: " + returned.getReplyText());
  }

  @Override
  public void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback) {
    int partition = roundRobin.partitionOf(topic, key);
    long fingerprint = mandatory && confirms ? ConfirmWindow.fingerprint(body, header) : 0;
    ConfirmChannel on = admit(callback, partition, fingerprint);
    if (on == null) {
      callback.unacknowledged(
          partition, new SendError(SendError.Kind.NOT_SENT, "NotConnected", lastError));
      return;
    }
    Topology.Route route = topology.route(topic, partition);
    AMQP.BasicProperties properties = roundRobin.propertiesFor(route);
    bytes += body.length;
    on.connection().socket.hold();
    try {
      AMQP.BasicProperties all =
          header == null ? properties : Messages.withEnvelope(properties, header);
      if (on.wire() != null) {
        on.wire().publish(route, mandatory, all, body);
      } else {
        on.channel().basicPublish(route.exchange(), route.key(), mandatory, all, body);
      }
    } catch (IOException | ShutdownSignalException e) {
      fail(on, e);
    } finally {
      on.connection().socket.endHold();
    }
    // Half a window at most, so that the broker has work while the other half is made.
    if (++held >= Math.min(MOST_HELD, window / 2) || !corked) {
      flush(on);
    }
  }

  @Override
  public boolean sharesThread() {
    return current != null;
  }

  @Override
  public boolean hasRoom() {
    ConfirmChannel on = current;
    return on == null || !on.window().full();
  }

  @Override
  public boolean cork() {
    corked = true;
    return true;
  }

  @Override
  public void uncork() {
    corked = false;
    ConfirmChannel on = current;
    if (on != null) {
      flush(on);
    }
  }

  @Override
  public Map<Integer, String> routes(int topic) {
    ConfirmChannel on = current;
    return on == null ? Map.of() : on.routes();
  }

  @Override
  public void kill() {
    if (!closed.get()) {
      shared.drop();
    }
    close();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      ConfirmChannel on = current;
      if (on != null) {
        on.window().end(CLOSED);
      }
      // A blocked connection would not answer the closing of a channel, and it goes with the last.
      shared.leave(null, confirms ? Connector.GOODBYE_TIME : UNCONFIRMED_GOODBYE_TIME);
    }
  }

  /** The channel in whose window the send now waits; null if there was none in time. */
  private @Nullable ConfirmChannel admit(Callback callback, int partition, long fingerprint) {
    Deadline deadline = null;
    ConfirmChannel on = current;
    while (!closed.get()) {
      if (on != null) {
        if (held > 0 && on.window().full()) {
          flush(on);
        }
        if (on.window().add(callback, partition, fingerprint)) {
          return on;
        }
      }
      if (deadline == null) {
        deadline = Clock.SYSTEM.after(connectTime);
      } else if (deadline.passed()) {
        break;
      } else {
        Clock.SYSTEM.after(BETWEEN_ATTEMPTS).sleep();
      }
      on = connect();
    }
    return null;
  }

  private @Nullable ConfirmChannel connect() {
    AmqpConnection connection = null;
    try {
      connection = shared.connect();
      ConfirmChannel opened = open(connection);
      current = opened;
      countHeld();
      if (closed.get()) {
        opened.window().end(CLOSED);
      }
      return opened;
    } catch (IOException | ShutdownSignalException e) {
      lastError = ClientErrors.describe(e);
      if (connection != null) {
        connection.drop(e);
      }
      return null;
    }
  }

  private ConfirmChannel open(AmqpConnection connection) throws IOException {
    Channel channel = connection.channel();
    connection.watch.watch(channel);
    ConfirmWindow sent = new ConfirmWindow(window);
    sent.follow(connection, channel, confirms);
    if (!confirms) {
      observations.unconfirmedConnections.add(connection);
    }
    channel.addReturnListener((Return returned) -> takeBack(sent, returned));
    Map<Integer, String> routes = new HashMap<>();
    IntStream.range(0, partitions)
        .forEach(partition -> routes.put(partition, connection.node.name()));
    WireChannel wire = connection.onWire(channel);
    if (wire != null) {
      wire.onConfirm((sequence, multiple) -> sent.settle(sequence, multiple, null));
    }
    return new ConfirmChannel(connection, channel, wire, sent, routes);
  }

  private void takeBack(ConfirmWindow sent, Return returned) {
    if (confirms) {
      sent.returned(
          ConfirmWindow.fingerprint(
              returned.getBody(), Messages.envelope(returned.getProperties())),
          errorOf(returned));
    } else {
      observations.returnedUnconfirmed.increment();
    }
  }

  private void flush(ConfirmChannel on) {
    if (held == 0) {
      return;
    }
    countHeld();
    try {
      on.connection().socket.flush();
      if (!confirms) {
        on.window().settle(Long.MAX_VALUE, true, null);
      }
    } catch (IOException e) {
      fail(on, e);
    }
  }

  private void countHeld() {
    observations.messages.add(held);
    observations.bytes.add(bytes);
    held = 0;
    bytes = 0;
  }

  private static void fail(ConfirmChannel on, Exception error) {
    on.window().end(ClientErrors.inDoubt(error));
    on.connection().dropUnlessSpared(error);
  }
}
