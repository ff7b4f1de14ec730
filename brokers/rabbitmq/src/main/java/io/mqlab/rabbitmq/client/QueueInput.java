package io.mqlab.rabbitmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.app.Message;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends persistent messages to an application's queue, with confirms and no retries. */
public final class QueueInput implements AppSession.Input {
  private static final int WINDOW = 1000;

  private record Open(AmqpConnection connection, Channel channel, ConfirmWindow window) {}

  private final AnyNode nodes;
  private final String queue;
  private volatile @Nullable Open current;

  public QueueInput(Connector connector, String queue) {
    this.nodes = new AnyNode(connector, "input");
    this.queue = queue;
  }

  @Override
  public void send(Message message, Producer.Callback callback) {
    byte[] body = message.body().getBytes(UTF_8);
    long fingerprint = fingerprint(message.key(), body);
    Open on = current;
    try {
      if (on == null || !on.window().add(callback, 0, fingerprint)) {
        on = open();
        if (!on.window().add(callback, 0, fingerprint)) {
          throw new IOException("the channel closed at once");
        }
      }
    } catch (IOException | ShutdownSignalException e) {
      callback.unacknowledged(
          0, new SendError(SendError.Kind.NOT_SENT, "NotConnected", ClientErrors.describe(e)));
      return;
    }
    try {
      on.channel().basicPublish("", queue, true, properties(message), body);
    } catch (IOException | ShutdownSignalException | IllegalArgumentException e) {
      on.window().end(ClientErrors.inDoubt(e));
    }
  }

  @Override
  public void close() {
    Open on = current;
    if (on != null) {
      on.window().end(ClientErrors.inDoubt("Closed", "the run ended before the confirm came"));
      on.connection().drop();
    }
  }

  /** A queue has no keys, so the key is the message's id, by which consumers tell a repeat. */
  private static AMQP.BasicProperties properties(Message message) {
    Map<String, Object> headers = new HashMap<>(message.headers());
    headers.keySet().removeIf(Message::isContentType);
    return new AMQP.BasicProperties.Builder()
        .deliveryMode(Messages.PERSISTENT)
        .contentType(message.contentType())
        .messageId(message.key())
        .headers(headers)
        .build();
  }

  private static long fingerprint(@Nullable String key, byte[] body) {
    return (long) String.valueOf(key).hashCode() << Integer.SIZE ^ Arrays.hashCode(body);
  }

  private Open open() throws IOException {
    close();
    current = null;
    AmqpConnection connection = nodes.connect();
    try {
      Channel channel = connection.channel();
      ConfirmWindow window = new ConfirmWindow(WINDOW);
      window.follow(connection, channel, true);
      channel.addReturnListener(
          (Return it) ->
              window.returned(
                  fingerprint(it.getProperties().getMessageId(), it.getBody()),
                  ChannelProducer.errorOf(it)));
      Open opened = new Open(connection, channel, window);
      current = opened;
      return opened;
    } catch (IOException | ShutdownSignalException e) {
      connection.drop();
      throw e;
    }
  }
}
