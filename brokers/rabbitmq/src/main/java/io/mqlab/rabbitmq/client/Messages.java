package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.LongString;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What mqlab puts into a message's properties, and reads from them. */
public final class Messages {
  static final String ENVELOPE = "mqlab";
  public static final String PARTITION = "partition";
  static final int PERSISTENT = 2;
  static final int TRANSIENT = 1;

  private Messages() {}

  public static @Nullable Object header(AMQP.BasicProperties properties, String name) {
    Map<String, Object> headers = properties.getHeaders();
    return headers == null ? null : headers.get(name);
  }

  /** The header's value, or -1 if it is not a number. */
  static long number(AMQP.BasicProperties properties, String name) {
    return header(properties, name) instanceof Number number ? number.longValue() : -1;
  }

  public static long offset(AMQP.BasicProperties properties) {
    return number(properties, "x-stream-offset");
  }

  public static byte @Nullable [] envelope(AMQP.BasicProperties properties) {
    Object value = header(properties, ENVELOPE);
    // A stream keeps messages in another format, and may give bytes back as a string.
    return value instanceof LongString text
        ? text.getBytes()
        : value instanceof byte[] bytes ? bytes : null;
  }

  static AMQP.BasicProperties withEnvelope(AMQP.BasicProperties properties, byte[] envelope) {
    Map<String, Object> headers =
        new HashMap<>(Objects.requireNonNullElse(properties.getHeaders(), Map.of()));
    headers.put(ENVELOPE, envelope);
    return properties.builder().headers(headers).build();
  }

  /** Puts an empty message at the end of the queue. It is mqlab's own, and no part of the load. */
  public static boolean sendMarker(
      Channel channel, String queue, String runName, String token, @Nullable Integer priority)
      throws IOException {
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .type(runName)
            .messageId(token)
            .priority(priority)
            .build();
    channel.basicPublish("", queue, properties, new byte[0]);
    return true;
  }

  /** The token of one of this run's markers; null for any other message. */
  public static @Nullable String marker(AMQP.BasicProperties properties, String runName) {
    return runName.equals(properties.getType()) ? String.valueOf(properties.getMessageId()) : null;
  }
}
