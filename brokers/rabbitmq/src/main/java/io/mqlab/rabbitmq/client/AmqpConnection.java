package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.SendError;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.ServerVersion;
import io.mqlab.rabbitmq.wire.WireChannel;
import io.mqlab.rabbitmq.wire.WireFrames;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One AMQP connection. It is never recovered: its users open another. */
public final class AmqpConnection {
  final ClusterAccess.Endpoint node;
  final BufferedSocket socket;
  final ConnectionWatch watch;

  /** The windows whose oldest send {@link #enforceDeadlines} looks at. */
  final List<ConfirmWindow> windows = new CopyOnWriteArrayList<>();

  private final Connection connection;
  private final @Nullable WireFrames frames;
  private final Alarms alarms;
  private final long timeoutNanos;
  private final long blockedTimeoutNanos;

  private boolean blocked;
  private long blockChangedNanos = System.nanoTime();
  private volatile @Nullable Deadline closeBy;
  private volatile boolean cutShort;

  AmqpConnection(
      ClusterAccess.Endpoint node,
      BufferedSocket socket,
      Connection connection,
      @Nullable WireFrames frames,
      ClientSettings settings,
      Alarms alarms,
      ConnectionWatch watch) {
    this.node = node;
    this.socket = socket;
    this.watch = watch;
    this.frames = frames;
    this.connection = connection;
    this.alarms = alarms;
    this.timeoutNanos = settings.duration(ClientKey.CONFIRM_TIMEOUT).toNanos();
    this.blockedTimeoutNanos = settings.duration(ClientKey.BLOCKED_TIMEOUT).toNanos();
    connection.addBlockedListener(this::block, this::unblock);
    connection.addShutdownListener(
        cause -> {
          unblock();
          watch.broke(cause);
        });
  }

  public boolean isOpen() {
    return !socket.isClosed() && connection.isOpen();
  }

  public ServerVersion version() {
    return ServerVersion.of(String.valueOf(connection.getServerProperties().get("version")));
  }

  public Channel channel() throws IOException {
    return connection
        .openChannel()
        .orElseThrow(
            () ->
                new CannotRunException(node.name() + " allows no more channels on a connection."));
  }

  /** Null unless this is a connection of the wire client. */
  @Nullable WireChannel onWire(Channel channel) {
    return frames == null ? null : frames.takeOver(channel);
  }

  /** Drops the connection if a write, a confirm or the goodbye has taken too long. */
  void enforceDeadlines() {
    Deadline goodbye = closeBy;
    if ((goodbye != null && goodbye.passed())
        || overdue(socket.writingSinceNanos())
        || windows.stream().anyMatch(window -> overdue(window.oldestSentNanos()))) {
      SendError error =
          isBlocked()
              ? ClientErrors.inDoubt("Blocked", "an alarm blocked " + node.name() + " for too long")
              : ClientErrors.inDoubt("ConfirmTimeout", node.name() + " did not answer in time");
      if (isBlocked()) {
        cutShort = true;
      }
      watch.lost("mqlab gave it up, since " + error.detail(), null);
      windows.forEach(window -> window.end(error));
      socket.drop();
    }
  }

  /** Says goodbye, if the broker is listening. */
  public void close(Duration wait) {
    watch.expectEnd();
    if (isOpen()) {
      // Set first, so that a goodbye that is still under way counts as unfinished.
      cutShort = true;
      cutShort = isBlocked() || !sayGoodbye(wait);
    }
    socket.drop();
  }

  /** Ends it on purpose, with no goodbye. */
  void drop() {
    watch.expectEnd();
    socket.drop();
  }

  /** Gives the connection up after an error. */
  void drop(Exception error) {
    // A write can fail on the broker's closing, whose reason only the reader has.
    watch.broke(Objects.requireNonNullElse(connection.getCloseReason(), error));
    socket.drop();
  }

  /** Whether mqlab gave up on the connection when the broker may not have read all of it. */
  public boolean cutShort() {
    return cutShort;
  }

  private boolean sayGoodbye(Duration wait) {
    closeBy = Clock.SYSTEM.after(wait);
    try {
      connection.close((int) wait.toMillis());
      return true;
    } catch (IOException | ShutdownSignalException e) {
      return false;
    }
  }

  private synchronized boolean isBlocked() {
    return blocked;
  }

  /** The time for which an alarm blocked the connection is not held against the broker. */
  private synchronized boolean overdue(OptionalLong sinceNanos) {
    long now = System.nanoTime();
    return sinceNanos.isPresent()
        && Math.min(now - sinceNanos.getAsLong(), now - blockChangedNanos)
            > (blocked ? blockedTimeoutNanos : timeoutNanos);
  }

  private synchronized void block(String reason) {
    if (!blocked) {
      blocked = true;
      blockChangedNanos = System.nanoTime();
      alarms.blocked(reason);
    }
  }

  private synchronized void unblock() {
    if (blocked) {
      blocked = false;
      blockChangedNanos = System.nanoTime();
      alarms.unblocked();
    }
  }

  /** Gives the connection up after an error, unless that ended only a channel. */
  public void dropUnlessSpared(Exception error) {
    if (!ClientErrors.sparesConnection(error)) {
      drop(error);
    }
  }
}
