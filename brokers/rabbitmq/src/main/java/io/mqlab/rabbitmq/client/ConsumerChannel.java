package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.rabbitmq.wire.WireChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consumer's channel, and the acknowledgements that are owed on it. */
final class ConsumerChannel {
  final AmqpConnection connection;
  final Channel channel;
  final List<String> consumerTags = new ArrayList<>();

  final @Nullable WireChannel wire;
  private long lastHandled;
  private int owed;
  private boolean held;

  ConsumerChannel(AmqpConnection connection, Channel channel) {
    this.connection = connection;
    this.channel = channel;
    this.wire = connection.onWire(channel);
  }

  boolean isOpen() {
    return channel.isOpen() && !connection.socket.isClosed();
  }

  /** Notes that this delivery is handled, and returns how many acknowledgements are now owed. */
  int owe(long tag) {
    lastHandled = tag;
    return ++owed;
  }

  /** The acknowledgement is held back until {@link #flush}. */
  void acknowledgeOwed(boolean multiple) {
    if (owed == 0) {
      return;
    }
    owed = 0;
    held = true;
    connection.socket.hold();
    try {
      if (wire != null) {
        wire.acknowledge(lastHandled, multiple);
      } else {
        channel.basicAck(lastHandled, multiple);
      }
    } catch (IOException | ShutdownSignalException e) {
      connection.dropUnlessSpared(e);
    } finally {
      connection.socket.endHold();
    }
  }

  void flush() {
    if (held) {
      held = false;
      try {
        connection.socket.flush();
      } catch (IOException e) {
        connection.dropUnlessSpared(e);
      }
    }
  }
}
