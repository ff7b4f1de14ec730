package io.mqlab.rabbitmq.wire;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConfirmCallback;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.AMQImpl;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.Connector;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One channel's messages, confirms and acknowledgements. One thread writes, and the connection's
 * reads. What is written waits for the socket's next flush.
 */
public final class WireChannel {
  // A method's class and number.
  private static final int DELIVER = 60 << 16 | 60;
  private static final int ACK = 60 << 16 | 80;
  private static final int ACK_BYTES = 13;
  private static final int PROPERTIES = 12;
  private static final int MOST_PREFIXES = 64;

  /** Takes one subscription's messages. */
  public interface Subscriber {
    void arrived(long tag, boolean redelivered, AMQP.BasicProperties properties, byte[] body);
  }

  /** The two frames that come before a body. */
  private static final class Prefix {
    final AMQP.BasicProperties properties;
    final int bodyBytes;
    final byte[] frames;

    Prefix(AMQP.BasicProperties properties, int bodyBytes, byte[] frames) {
      this.properties = properties;
      this.bodyBytes = bodyBytes;
      this.frames = frames;
    }
  }

  private final WireFrames frames;
  private final Channel channel;
  private final int largestPayload;
  private final IdentityHashMap<Topology.Route, Prefix> prefixes = new IdentityHashMap<>(2);
  private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
  private volatile @Nullable ConfirmCallback confirms;
  private ByteBuffer out = ByteBuffer.allocate(0);

  // The message that is arriving.
  private @Nullable Subscriber subscriber;
  private long tag;
  private boolean redelivered;
  private byte[] body = {};
  private int bodyRead;
  private byte[] propertyBytes = {};
  private AMQP.BasicProperties properties = new AMQP.BasicProperties();

  WireChannel(WireFrames frames, Channel channel, int largestPayload) {
    this.frames = frames;
    this.channel = channel;
    this.largestPayload = largestPayload;
  }

  public void onConfirm(ConfirmCallback callback) {
    confirms = callback;
  }

  /** Returns the consumer tag to subscribe with. */
  public String add(Subscriber one) {
    subscribers.add(one);
    return String.valueOf(subscribers.size() - 1);
  }

  /** While the properties are the same object and the size is the same, only the body is new. */
  @SuppressWarnings("ReferenceEquality")
  public void publish(
      Topology.Route route, boolean mandatory, AMQP.BasicProperties given, byte[] content)
      throws IOException {
    Prefix prefix = prefixes.get(route);
    if (prefix == null || prefix.properties != given || prefix.bodyBytes != content.length) {
      int number = channel.getChannelNumber();
      prefix =
          new Prefix(
              given,
              content.length,
              WireFrames.bytesOf(
                  new AMQImpl.Basic.Publish(0, route.exchange(), route.key(), mandatory, false)
                      .toFrame(number),
                  given.toFrame(number, content.length)));
      if (prefixes.size() < MOST_PREFIXES) {
        prefixes.put(route, prefix);
      }
    }
    begin(
            prefix.frames.length
                + content.length
                + (WireFrames.HEAD_BYTES + 1) * (content.length / largestPayload + 1))
        .put(prefix.frames);
    for (int from = 0, size; from < content.length; from += size) {
      size = Math.min(largestPayload, content.length - from);
      head(AMQP.FRAME_BODY, size).put(content, from, size).put((byte) AMQP.FRAME_END);
    }
    frames.write(channel, out);
  }

  public void acknowledge(long deliveryTag, boolean multiple) throws IOException {
    begin(WireFrames.HEAD_BYTES + ACK_BYTES + 1);
    head(AMQP.FRAME_METHOD, ACK_BYTES)
        .putInt(ACK)
        .putLong(deliveryTag)
        .put((byte) (multiple ? 1 : 0))
        .put((byte) AMQP.FRAME_END);
    frames.write(channel, out);
  }

  private ByteBuffer begin(int bytes) {
    out = bytes > out.capacity() ? ByteBuffer.allocate(bytes) : out.clear();
    return out;
  }

  private ByteBuffer head(int type, int size) {
    return out.put((byte) type).putShort((short) channel.getChannelNumber()).putInt(size);
  }

  /** Returns whether it has dealt with the frame, whose payload lies there. */
  boolean take(int type, ByteBuffer in, int from, int size) throws IOException {
    Subscriber to = subscriber;
    if (to == null) {
      return type == AMQP.FRAME_METHOD
          && size >= ACK_BYTES
          && channel.isOpen()
          && takeMethod(in, from, size);
    }
    if (type == AMQP.FRAME_HEADER && size > PROPERTIES) {
      takeHeader(in, from, size);
    } else {
      expect(type == AMQP.FRAME_BODY && size <= body.length - bodyRead);
      in.get(from, body, bodyRead, size);
      bodyRead += size;
    }
    if (bodyRead == body.length) {
      subscriber = null;
      to.arrived(tag, redelivered, properties, body);
    }
    return true;
  }

  private boolean takeMethod(ByteBuffer in, int from, int size) throws IOException {
    int method = in.getInt(from);
    ConfirmCallback confirmed = confirms;
    if (method == ACK && confirmed != null) {
      confirmed.handle(in.getLong(from + 4), (in.get(from + 12) & 1) != 0);
      return true;
    }
    if (method != DELIVER) {
      return false;
    }
    int end = from + 5 + Byte.toUnsignedInt(in.get(from + 4));
    expect(end + Long.BYTES < from + size);
    int index = 0;
    for (int at = from + 5; at < end; at++) {
      index = 10 * index + in.get(at) - '0';
    }
    expect(index >= 0 && index < subscribers.size());
    subscriber = subscribers.get(index);
    tag = in.getLong(end);
    redelivered = (in.get(end + Long.BYTES) & 1) != 0;
    return true;
  }

  /** Most messages have the properties of the one before. */
  private void takeHeader(ByteBuffer in, int from, int size) throws IOException {
    long bodyBytes = in.getLong(from + 4);
    byte[] bytes = in.array();
    int start = in.arrayOffset() + from;
    expect(bodyBytes >= 0 && bodyBytes <= Connector.LARGEST_MESSAGE);
    if (!Arrays.equals(
        propertyBytes, 0, propertyBytes.length, bytes, start + PROPERTIES, start + size)) {
      properties =
          (AMQP.BasicProperties)
              AMQImpl.readContentHeaderFrom(
                  new DataInputStream(new ByteArrayInputStream(bytes, start, size)));
      propertyBytes = Arrays.copyOfRange(bytes, start + PROPERTIES, start + size);
    }
    body = new byte[(int) bodyBytes];
    bodyRead = 0;
  }

  private static void expect(boolean sound) throws MalformedFrameException {
    if (!sound) {
      throw new MalformedFrameException("a delivery is malformed");
    }
  }
}
