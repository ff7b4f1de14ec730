package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MessageProperties;
import io.mqlab.api.broker.Requests;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames of AMQP 0-9-1: a type, a channel, a length, the payload and an end byte. */
public final class AmqpRequests implements Requests {
  private static final String PUBLISH = "Publish";
  private static final String ACK = "Ack";
  private static final int GREETING_BYTES = 8;
  private static final long GREETING = 0x414D5150_00000901L;
  private static final int PAYLOAD_AT = 7;
  // A class in the upper half, and a method in the lower.
  private static final int BASIC_CONSUME = 60 << 16 | 20;
  private static final int BASIC_PUBLISH = 60 << 16 | 40;
  private static final int BASIC_ACK = 60 << 16 | 80;
  private static final int CONFIRM_SELECT = 85 << 16 | 10;
  private static final int TX_SELECT = 90 << 16 | 10;
  private static final int NO_ACK_BIT = 2;

  private volatile boolean published;
  private volatile boolean confirms;
  private volatile boolean autoAcks;
  private volatile boolean publishesTransient;

  @Override
  public @Nullable Request first(ByteBuffer bytes) {
    if (bytes.remaining() < GREETING_BYTES) {
      return null;
    }
    if (bytes.get(0) == 'A') {
      return bytes.getLong(0) == GREETING
          ? new Request(GREETING_BYTES, Kind.OTHER)
          : Request.UNREADABLE;
    }
    long length = PAYLOAD_AT + Integer.toUnsignedLong(bytes.getInt(3)) + 1;
    if (bytes.get(0) == AMQP.FRAME_HEADER
        && length > PAYLOAD_AT + Short.BYTES
        && length <= bytes.remaining()) {
      noteDeliveryMode(
          bytes.slice(PAYLOAD_AT + Short.BYTES, (int) length - PAYLOAD_AT - Short.BYTES));
    }
    if (bytes.get(0) != AMQP.FRAME_METHOD) {
      return new Request(length, Kind.OTHER);
    }
    if (bytes.remaining() < PAYLOAD_AT + Integer.BYTES) {
      return null;
    }
    int method = bytes.getInt(PAYLOAD_AT);
    switch (method) {
      case BASIC_PUBLISH -> published = true;
      case CONFIRM_SELECT, TX_SELECT -> confirms = true;
      case BASIC_CONSUME -> noteAutoAck(bytes);
      default -> {}
    }
    return switch (method) {
      case BASIC_PUBLISH -> new Request(length, Kind.SEND, PUBLISH, "");
      case BASIC_ACK -> new Request(length, Kind.COMMIT, ACK, "");
      default -> new Request(length, Kind.OTHER);
    };
  }

  @Override
  public List<String> names() {
    return List.of(PUBLISH, ACK);
  }

  /** The answer to a publish is its confirm. */
  @Override
  public boolean isAnswered(String name) {
    return name.equals(PUBLISH);
  }

  /** Whether a client has published, and none has asked for confirms or a transaction. */
  public boolean publishesUnconfirmed() {
    return published && !confirms;
  }

  public boolean autoAcks() {
    return autoAcks;
  }

  /** Whether a client has published a message that is not persistent. */
  public boolean publishesTransient() {
    return publishesTransient;
  }

  private void noteDeliveryMode(ByteBuffer header) {
    byte[] copy = new byte[header.remaining()];
    header.get(copy);
    try {
      Integer mode =
          new AMQP.BasicProperties(new DataInputStream(new ByteArrayInputStream(copy)))
              .getDeliveryMode();
      if (!MessageProperties.PERSISTENT_BASIC.getDeliveryMode().equals(mode)) {
        publishesTransient = true;
      }
    } catch (IOException | RuntimeException malformed) {
      // The broker will tell the client.
    }
  }

  /** Its flags follow a reserved number, the queue's name and the consumer's tag. */
  private void noteAutoAck(ByteBuffer frame) {
    int at = PAYLOAD_AT + Integer.BYTES + Short.BYTES;
    for (int text = 0; text < 2 && at < frame.limit(); text++) {
      at += 1 + Byte.toUnsignedInt(frame.get(at));
    }
    if (at < frame.limit() && (frame.get(at) & NO_ACK_BIT) != 0) {
      autoAcks = true;
    }
  }
}
