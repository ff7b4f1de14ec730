package io.mqlab.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A producer: one channel at a time, on which no message is ever sent twice. */
final class Publisher implements Producer {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(100);
  // Without confirms, only the goodbye shows that the broker has read all that was written.
  private static final Duration UNCONFIRMED_GOODBYE_TIME = Duration.ofSeconds(30);
  private static final int MOST_HELD = 64;
  private static final SendError CLOSED =
      Failures.inDoubt("ProducerClosed", "the producer ended before the confirm came");

  /** A queue that has the message may still fail to say so, as when its leader is replaced. */
  static final SendError NACK =
      new SendError(
          SendError.Kind.REFUSED_MAYBE_WRITTEN,
          "Nack",
          "the broker sent basic.nack, as a full or failing queue does");

  private record Line(
      Link link, Channel channel, ConfirmWindow window, Map<Integer, String> routes) {}

  private final Slot slot;
  private final Topology topology;
  private final Traffic traffic;
  private final boolean confirms;
  private final boolean mandatory;
  private final int window;
  private final int partitions;
  private final Duration connectTime;
  private final Rotation rotation;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Line line;
  private String trouble = "the producer was closed";
  private boolean corked;
  private int held;

  private long bytes;

  Publisher(Slot slot, Topology topology, Traffic traffic, int index) {
    Options options = topology.plan.options();
    this.slot = slot;
    this.topology = topology;
    this.traffic = traffic;
    this.confirms = options.on(Key.CONFIRMS);
    this.mandatory = options.on(Key.MANDATORY);
    this.window = options.number(Key.CONFIRM_WINDOW);
    this.partitions = topology.plan.partitions();
    this.connectTime = options.duration(Key.CONFIRM_TIMEOUT);
    this.rotation = new Rotation(topology, index);
    connect();
  }

  static SendError errorOf(Return returned) {
    return new SendError(
        SendError.Kind.REFUSED,
        "Returned",
        "the broker returned the message: " + returned.getReplyText());
  }

  @Override
  public void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback) {
    int partition = rotation.partitionOf(topic, key);
    long fingerprint = mandatory && confirms ? ConfirmWindow.fingerprint(body, header) : 0;
    Line on = admit(callback, partition, fingerprint);
    if (on == null) {
      callback.unacknowledged(
          partition, new SendError(SendError.Kind.NOT_SENT, "NotConnected", trouble));
      return;
    }
    Topology.Route route = topology.route(topic, partition);
    AMQP.BasicProperties properties = rotation.propertiesFor(route);
    bytes += body.length;
    on.link().wire.hold();
    try {
      on.channel()
          .basicPublish(
              route.exchange(),
              route.key(),
              mandatory,
              header == null ? properties : Messages.withEnvelope(properties, header),
              body);
    } catch (IOException | ShutdownSignalException e) {
      fail(on, e);
    } finally {
      on.link().wire.endHold();
    }
    // Half a window at most, so that the broker has work while the other half is made.
    if (++held >= Math.min(MOST_HELD, window / 2) || !corked) {
      flush(on);
    }
  }

  @Override
  public boolean cork() {
    corked = true;
    return true;
  }

  @Override
  public void uncork() {
    corked = false;
    Line on = line;
    if (on != null) {
      flush(on);
    }
  }

  @Override
  public Map<Integer, String> routes(int topic) {
    Line on = line;
    return on == null ? Map.of() : on.routes();
  }

  @Override
  public Optional<Compression> compression() {
    return Optional.empty();
  }

  @Override
  public void kill() {
    if (!closed.get()) {
      slot.drop();
    }
    close();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      Line on = line;
      if (on != null) {
        on.window().end(CLOSED);
      }
      // A blocked connection would not answer the closing of a channel, and it goes with the last.
      slot.leave(null, confirms ? Dialer.GOODBYE_TIME : UNCONFIRMED_GOODBYE_TIME);
    }
  }

  /** The line in whose window the send now waits; null if there was none in time. */
  private @Nullable Line admit(Callback callback, int partition, long fingerprint) {
    Deadline deadline = null;
    Line on = line;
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
      }
      Clock.SYSTEM.after(BETWEEN_ATTEMPTS).sleep();
      on = connect();
    }
    return null;
  }

  private @Nullable Line connect() {
    Link link = null;
    try {
      link = slot.link();
      Line opened = open(link);
      line = opened;
      countHeld();
      if (closed.get()) {
        opened.window().end(CLOSED);
      }
      return opened;
    } catch (IOException | ShutdownSignalException e) {
      trouble = Failures.describe(e);
      if (link != null) {
        link.drop(e);
      }
      return null;
    }
  }

  private Line open(Link link) throws IOException {
    Channel channel = link.channel();
    link.watch.watch(channel);
    ConfirmWindow sent = new ConfirmWindow(window);
    if (confirms) {
      channel.confirmSelect();
      channel.addConfirmListener(
          (sequence, multiple) -> sent.settle(sequence, multiple, null),
          (sequence, multiple) -> sent.settle(sequence, multiple, NACK));
    } else {
      traffic.unconfirmedLinks.add(link);
    }
    channel.addReturnListener((Return returned) -> takeBack(sent, returned));
    link.windows().add(sent);
    channel.addShutdownListener(
        cause -> {
          sent.end(Failures.inDoubt(cause));
          link.windows().remove(sent);
        });
    Map<Integer, String> routes = new HashMap<>();
    IntStream.range(0, partitions).forEach(partition -> routes.put(partition, link.node.name()));
    return new Line(link, channel, sent, routes);
  }

  private void takeBack(ConfirmWindow sent, Return returned) {
    if (confirms) {
      sent.returned(
          ConfirmWindow.fingerprint(
              returned.getBody(), Messages.envelope(returned.getProperties())),
          errorOf(returned));
    } else {
      traffic.returnedUnconfirmed.increment();
    }
  }

  private void flush(Line on) {
    if (held == 0) {
      return;
    }
    countHeld();
    try {
      on.link().wire.flush();
      if (!confirms) {
        on.window().settle(Long.MAX_VALUE, true, null);
      }
    } catch (IOException e) {
      fail(on, e);
    }
  }

  private void countHeld() {
    traffic.messages.add(held);
    traffic.bytes.add(bytes);
    held = 0;
    bytes = 0;
  }

  private static void fail(Line on, Exception error) {
    on.window().end(Failures.inDoubt(error));
    on.link().dropUnlessSpared(error);
  }
}
