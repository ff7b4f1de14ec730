package io.mqlab.rabbitmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the messages out of an application's queues. */
public final class QueueReader implements AppSession.Reader {
  private static final int PREFETCH = 300;
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  // After a partition, a queue can forget a consumer and not tell it.
  private static final Duration IDLE_TIME = Duration.ofSeconds(5);

  private record Arrival(String queue, Delivery delivery) {}

  private record Content(String queue, List<ByteBuffer> parts) {}

  private record Open(
      AmqpConnection connection, Channel channel, BlockingQueue<Arrival> arrivals) {}

  private final AnyNode nodes;
  private final List<String> queues;
  private final Predicate<String> isEmpty;
  // Those whose acknowledgements the broker may not have had. If it gives one again, that is no
  // repeat of the application's.
  private final Deque<Content> recent = new ArrayDeque<>();
  private @Nullable Open current;
  private Deadline idleUntil = Clock.SYSTEM.after(IDLE_TIME);

  /** {@code isEmpty} says whether a queue certainly holds nothing, even unacknowledged. */
  public QueueReader(Connector connector, List<String> queues, Predicate<String> isEmpty) {
    this.nodes = new AnyNode(connector, "reader");
    this.queues = queues;
    this.isEmpty = isEmpty;
  }

  @Override
  public void poll(Duration wait, AppSession.Handler handler) {
    try {
      Open on =
          current != null && current.connection().isOpen() && current.channel().isOpen()
              ? current
              : open();
      Arrival next = on.arrivals().poll(wait.toNanos(), TimeUnit.NANOSECONDS);
      if (next == null && idleUntil.passed() && !queues.stream().allMatch(isEmpty)) {
        close();
      }
      if (next != null || idleUntil.passed()) {
        idleUntil = Clock.SYSTEM.after(IDLE_TIME);
      }
      for (int taken = 1; next != null; next = taken++ < PREFETCH ? on.arrivals().poll() : null) {
        hand(next, handler);
        on.channel().basicAck(next.delivery().getEnvelope().getDeliveryTag(), false);
      }
    } catch (IOException | ShutdownSignalException inAFault) {
      close();
      Clock.SYSTEM.after(wait).sleep();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void pause() {
    close();
  }

  @Override
  public boolean readToEnd(AppSession.Handler handler, BooleanSupplier giveUp) {
    while (!giveUp.getAsBoolean()) {
      poll(POLL_TIME, handler);
      if (queues.stream().allMatch(isEmpty)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    if (current != null) {
      current.connection().drop();
      current = null;
    }
  }

  private Open open() throws IOException {
    close();
    AmqpConnection connection = nodes.connect();
    try {
      Open opened = new Open(connection, connection.channel(), new LinkedBlockingQueue<>());
      opened.channel().basicQos(PREFETCH);
      for (String queue : queues) {
        opened
            .channel()
            .basicConsume(
                queue,
                false,
                (tag, delivery) -> opened.arrivals().add(new Arrival(queue, delivery)),
                cancelled -> connection.drop());
      }
      current = opened;
      return opened;
    } catch (IOException | ShutdownSignalException e) {
      connection.drop();
      throw e;
    }
  }

  private void hand(Arrival arrival, AppSession.Handler handler) {
    List<byte[]> parts = parts(arrival.delivery());
    Content content = new Content(arrival.queue(), parts.stream().map(ByteBuffer::wrap).toList());
    boolean again = arrival.delivery().getEnvelope().isRedeliver() && recent.remove(content);
    recent.add(content);
    if (recent.size() > 2 * PREFETCH * queues.size()) {
      recent.remove();
    }
    if (!again) {
      handler.found(arrival.queue(), -1, -1, parts);
    }
  }

  private static List<byte[]> parts(Delivery delivery) {
    AMQP.BasicProperties properties = delivery.getProperties();
    List<byte[]> parts = new ArrayList<>(List.of(delivery.getBody()));
    Stream<Object> headers =
        Objects.requireNonNullElse(properties.getHeaders(), Map.<String, Object>of())
            .entrySet()
            .stream()
            .filter(header -> !header.getKey().matches("x-(delivery|acquired)-count"))
            .map(Map.Entry::getValue);
    Stream.concat(
            Stream.of(
                delivery.getEnvelope().getRoutingKey(),
                properties.getMessageId(),
                properties.getCorrelationId()),
            headers)
        .filter(Objects::nonNull)
        .map(it -> it instanceof byte[] bytes ? bytes : it.toString().getBytes(UTF_8))
        .forEach(parts::add);
    return parts;
  }
}
