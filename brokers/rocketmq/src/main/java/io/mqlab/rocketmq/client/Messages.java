package io.mqlab.rocketmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Partition;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** How mqlab's messages are written as RocketMQ's. */
public final class Messages {
  private static final String ENVELOPE = "mqlab";
  private static final String MARKER = "mqlab-end";

  private Messages() {}

  static Message of(String topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header) {
    Message message = new Message(topic, body);
    if (key != null) {
      message.setKeys(HexFormat.of().formatHex(key));
    }
    if (header != null) {
      message.putUserProperty(ENVELOPE, Base64.getEncoder().encodeToString(header));
    }
    return message;
  }

  /** A message that only shows how far a queue has been read. */
  public static Message marker(String topic, String id) {
    Message marker = new Message(topic, "mqlab: the end of a test".getBytes(UTF_8));
    marker.putUserProperty(MARKER, id);
    // A compacted topic takes nothing without a key.
    marker.setKeys(id);
    return marker;
  }

  static @Nullable String markerId(Message message) {
    return message.getProperty(MARKER);
  }

  /** Hands over any message but a marker. */
  public static void deliver(MessageExt message, Partition partition, Consumer.Handler handler) {
    if (markerId(message) == null) {
      handler.delivered(
          partition.topic(),
          partition.index(),
          message.getQueueOffset(),
          Objects.requireNonNullElse(message.getBody(), new byte[0]),
          header(message));
    }
  }

  private static byte @Nullable [] header(Message message) {
    String text = message.getProperty(ENVELOPE);
    try {
      return text == null ? null : Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException someoneElses) {
      return null;
    }
  }
}
