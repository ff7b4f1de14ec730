package io.mqlab.kafka.wire;

import io.mqlab.api.Causes;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One client's way to one broker, over one socket after another. */
final class BrokerConnection implements AutoCloseable {
  /** SASL keeps the highest correlation ids for itself. */
  static final int CORRELATION_MASK = Integer.MAX_VALUE >> 1;

  /** Who sends on it. */
  interface User {
    /** The response is valid only during the call. */
    void answered(ByteBuffer response, long now) throws IOException;

    /** The socket has taken all that was sent. */
    default void written() {}

    /** No answer will come to what was sent. */
    void dropped(SendFailure failure, long now);
  }

  final Node node;

  /** Whose it is, among the clients of its thread. */
  final int client;

  private final ClusterSockets sockets;
  private final User user;
  private @Nullable BrokerSocket socket;
  private @Nullable Exception lastError;
  private int failuresInARow;
  private boolean settingUp;
  private long setupDeadline;
  private long quietUntil;

  BrokerConnection(Node node, int client, ClusterSockets sockets, User user) {
    this.node = node;
    this.client = client;
    this.sockets = sockets;
    this.user = user;
  }

  /** Whether it can take a request now. It connects if it has to. */
  boolean ready(long now) {
    if (now < quietUntil) {
      return false;
    }
    if (socket == null) {
      connect(now);
    } else if (settingUp && now >= setupDeadline) {
      drop(
          Errors.NETWORK_EXCEPTION,
          new IOException("no connection within socket.connection.setup.timeout.ms"),
          now);
    }
    return socket != null && socket.ready() && !socket.sending();
  }

  /**
   * Connects now, so that the first request need not. A broker may be down, but must not refuse the
   * login.
   */
  void await(Deadline deadline) {
    while (!ready(sockets.nanos()) && lastError == null && !deadline.passed()) {
      sockets.await(Duration.ofMillis(10).toNanos(), false);
    }
    if (lastError instanceof AuthenticationException refused) {
      throw refused;
    }
  }

  /** Only once it is {@link #ready}. */
  void send(ByteBuffer[] pieces, long now) {
    BrokerSocket open = Objects.requireNonNull(socket);
    try {
      open.send(pieces);
      write(open);
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
  }

  /** Does what the socket allows. */
  void serve(long now) {
    BrokerSocket open = socket;
    if (open == null) {
      return;
    }
    try {
      open.prepare();
      settingUp &= !open.ready();
      for (ByteBuffer response = open.read(); response != null; response = open.read()) {
        user.answered(response, now);
        failuresInARow = 0;
      }
      write(open);
      if (open.hasReadAhead()) {
        sockets.serveAgain(this);
      }
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
  }

  /** The broker reads nothing for that long. Returns it in nanoseconds. */
  long throttled(int millis, long now) {
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    sockets.throttles.note(millis);
    quietUntil = Math.max(quietUntil, now + nanos);
    return nanos;
  }

  /** A broker closes its end once it has read all, which with acks=0 is the only sign of that. */
  void awaitEnd(Deadline deadline) {
    try {
      if (socket != null && socket.ready() && !socket.sending()) {
        socket.endOutput();
        while (socket != null && !deadline.passed()) {
          sockets.await(Duration.ofMillis(10).toNanos(), false);
        }
      }
    } catch (IOException alreadyEnded) {
      close();
    }
  }

  /** For a user that gets no answers. */
  void worked() {
    failuresInARow = 0;
  }

  /** Ends the socket, and fails the requests on it. */
  void drop(Errors error, Exception cause, long now) {
    close();
    lastError = cause;
    quietUntil = now + sockets.settings.reconnectBackoff().nanosAfter(failuresInARow++);
    user.dropped(
        new SendFailure(error, "node " + node.id() + ": " + Causes.rootMessage(cause)), now);
    sockets.metadata.requestUpdate();
  }

  /** Ends the socket, and tells no one. */
  @Override
  public void close() {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }

  private void connect(long now) {
    try {
      socket = sockets.dial(this, failuresInARow);
      settingUp = true;
      setupDeadline = now + sockets.settings.setupTime().nanosAfter(failuresInARow);
      // A socket that connects at once gives the selector no event.
      serve(now);
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
  }

  private void write(BrokerSocket open) throws IOException {
    if (open.write()) {
      user.written();
    }
  }
}
