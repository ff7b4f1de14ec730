package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.rabbitmq.client.Messages;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a queue or a stream up to a marker that it puts at the end. It rides out faults. */
public record MarkedRead(ControlChannels control, String runName) {
  private static final int PREFETCH = 1000;
  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final int MOST_SILENCES = 10;

  /** Takes a message, or a marker of some other read, and says whether to go on. */
  @FunctionalInterface
  interface Sink {
    boolean take(AMQP.BasicProperties properties, byte[] body);
  }

  /**
   * Returns whether it reached the end, or the sink had enough.
   *
   * @param arguments those of the subscription, asked for again after a break
   */
  boolean read(
      String queue, Supplier<Map<String, Object>> arguments, Sink sink, BooleanSupplier giveUp) {
    while (!giveUp.getAsBoolean()) {
      try {
        if (control.once(
            shared -> {
              Channel channel = shared.getConnection().createChannel();
              try {
                return readOn(channel, queue, arguments.get(), sink, giveUp);
              } finally {
                channel.abort();
              }
            })) {
          return true;
        }
      } catch (IOException e) {
        Clock.SYSTEM.after(WAIT).await(giveUp);
      }
    }
    return false;
  }

  private boolean readOn(
      Channel channel,
      String queue,
      Map<String, Object> arguments,
      Sink sink,
      BooleanSupplier giveUp)
      throws IOException {
    String token = UUID.randomUUID().toString();
    BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
    channel.basicQos(PREFETCH);
    channel.basicConsume(queue, false, arguments, (tag, it) -> arrived.add(it), tag -> {});
    Messages.sendMarker(channel, queue, runName, token, null);
    for (int silences = 0; !giveUp.getAsBoolean(); ) {
      Delivery next = next(arrived);
      if (next == null) {
        if (++silences == MOST_SILENCES) {
          throw new IOException("nothing came from " + queue);
        }
        Messages.sendMarker(channel, queue, runName, token, null);
        continue;
      }
      silences = 0;
      boolean last =
          !sink.take(next.getProperties(), next.getBody())
              || token.equals(Messages.marker(next.getProperties(), runName));
      long tag = next.getEnvelope().getDeliveryTag();
      if (last || tag % (PREFETCH / 4) == 0) {
        channel.basicAck(tag, true);
      }
      if (last) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Delivery next(BlockingQueue<Delivery> arrived) {
    try {
      return arrived.poll(WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CannotRunException("interrupted while reading a queue.", e);
    }
  }
}
