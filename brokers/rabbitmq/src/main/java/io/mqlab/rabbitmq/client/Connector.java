package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandler;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.wire.WireFrames;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Opens a session's connections, holds them to their deadlines, and closes those that remain. */
public final class Connector implements AutoCloseable {
  public static final Duration GOODBYE_TIME = Duration.ofSeconds(2);
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);
  private static final int BUFFER_BYTES = 32 * 1024;
  private static final int SMALL_BUFFER_BYTES = 2048;
  public static final int LARGEST_MESSAGE = 512 * 1024 * 1024;

  public final ClusterAccess access;
  public final Alarms alarms = new Alarms();
  public final Disconnections disconnections = new Disconnections();
  private final ClientSettings settings;
  private final String runName;
  private final Set<AmqpConnection> connections = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService heartbeats =
      Executors.newScheduledThreadPool(4, Daemons.named("rabbitmq"));
  private volatile boolean anyBroke;
  private volatile boolean closed;

  public Connector(ClusterAccess access, ClientSettings settings, String runName) {
    this.access = access;
    this.settings = settings;
    this.runName = runName;
    Daemons.start("rabbitmq", this::watch);
  }

  /** For the load's producers or consumers. Only the loss of these is reported. */
  AmqpConnection open(ClusterAccess.Endpoint node, Scope side, int number) throws IOException {
    return open(
        node,
        side + "s " + number,
        usualAnswerTime(),
        new ConnectionWatch(disconnections, side.toString(), node.name()),
        settings.wire ? OptionalInt.of(gathered(side)) : OptionalInt.empty());
  }

  public AmqpConnection open(ClusterAccess.Endpoint node, String purpose) throws IOException {
    return open(node, purpose, usualAnswerTime());
  }

  public AmqpConnection open(ClusterAccess.Endpoint node, String purpose, Duration answerTime)
      throws IOException {
    return open(
        node,
        purpose,
        answerTime,
        new ConnectionWatch(new Disconnections(), purpose, node.name()),
        OptionalInt.empty());
  }

  private Duration usualAnswerTime() {
    return Duration.ofMillis(settings.number(ClientKey.RPC_TIMEOUT));
  }

  private AmqpConnection open(
      ClusterAccess.Endpoint node,
      String purpose,
      Duration answerTime,
      ConnectionWatch watch,
      OptionalInt wire)
      throws IOException {
    if (closed) {
      throw new IOException("the run is over");
    }
    String host = node.address().host().replaceAll("[\\[\\]]", "");
    BufferedSocket buffered = connect(host, node.address().port());
    try {
      buffered.setSoTimeout(settings.number(ClientKey.HANDSHAKE_TIMEOUT) / 2);
      Socket socket = access.tls().isPresent() ? access.tls().get().over(buffered, host) : buffered;
      WireFrames frames =
          wire.isPresent()
              ? new WireFrames(
                  socket,
                  bufferBytes(),
                  wire.getAsInt(),
                  () -> buffered.beforeEachRead.forEach(Runnable::run))
              : null;
      Connection connection =
          factory(frames == null ? new SocketFrameHandler(socket) : frames, answerTime)
              .newConnection(
                  onCallersThread(),
                  // The client's own resolver would try the one socket again for each address.
                  () -> List.of(new com.rabbitmq.client.Address(host, node.address().port())),
                  runName + " " + purpose);
      AmqpConnection opened =
          new AmqpConnection(node, buffered, connection, frames, settings, alarms, watch);
      connections.add(opened);
      connection.addShutdownListener(cause -> ended(opened, cause));
      return opened;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      buffered.drop();
      throw e instanceof IOException io
          ? io
          : new IOException(e instanceof TimeoutException ? new IOException("no answer") : e);
    }
  }

  /** Whether any connection has ended other than by a goodbye from mqlab. */
  public boolean anyBroke() {
    return anyBroke;
  }

  @Override
  public void close() {
    Deadline deadline = Clock.SYSTEM.after(GOODBYE_TIME);
    for (AmqpConnection connection : connections) {
      if (deadline.passed()) {
        connection.drop();
      } else {
        connection.close(GOODBYE_TIME);
      }
    }
    closed = true;
    heartbeats.shutdownNow();
  }

  /** Tries each of the host's addresses in turn. */
  private BufferedSocket connect(String host, int port) throws IOException {
    InetAddress[] addresses = InetAddress.getAllByName(host);
    for (int index = 0; ; index++) {
      BufferedSocket buffered = new BufferedSocket(bufferBytes());
      try {
        buffered.connect(
            new InetSocketAddress(addresses[index], port),
            settings.number(ClientKey.CONNECT_TIMEOUT));
        return buffered;
      } catch (IOException e) {
        buffered.drop();
        if (index == addresses.length - 1) {
          throw e;
        }
      }
    }
  }

  private void ended(AmqpConnection opened, ShutdownSignalException cause) {
    connections.remove(opened);
    if (!cause.isInitiatedByApplication()) {
      anyBroke = true;
    }
  }

  private void watch() {
    while (!closed) {
      connections.forEach(AmqpConnection::enforceDeadlines);
      Clock.SYSTEM.after(BETWEEN_ROUNDS).sleep();
    }
  }

  /**
   * Each of very many connections carries little, so they share a heartbeat's thread and have small
   * buffers.
   */
  private boolean many() {
    return connections.size() > Load.MOST_WITH_A_THREAD_EACH;
  }

  /**
   * With no rate, latency is queueing, and waking for each frame costs more than all else. It is a
   * small part of the window, in which a delivery has three frames.
   */
  private int gathered(Scope side) {
    return settings.paced || many()
        ? 0
        : settings.number(side == Scope.PRODUCER ? ClientKey.CONFIRM_WINDOW : ClientKey.PREFETCH)
            / (side == Scope.PRODUCER ? 16 : 2);
  }

  private int bufferBytes() {
    return many() ? SMALL_BUFFER_BYTES : BUFFER_BYTES;
  }

  private ConnectionFactory factory(SocketFrameHandler connected, Duration answerTime) {
    ConnectionFactory factory =
        new ConnectionFactory() {
          @Override
          protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
            return (address, name) -> connected;
          }
        };
    if (many()) {
      factory.setHeartbeatExecutor(heartbeats);
    }
    factory.setUsername(access.user());
    factory.setPassword(access.password());
    factory.setVirtualHost(access.virtualHost());
    // Recovery restarts a channel's count of confirms, and never answers for the sends in flight.
    factory.setAutomaticRecoveryEnabled(false);
    factory.setThreadFactory(Daemons.named("rabbitmq"));
    factory.setRequestedHeartbeat(settings.number(ClientKey.HEARTBEAT));
    factory.setHandshakeTimeout(settings.number(ClientKey.HANDSHAKE_TIMEOUT));
    factory.setChannelRpcTimeout((int) answerTime.toMillis());
    factory.setMaxInboundMessageBodySize(LARGEST_MESSAGE + 1);
    if (settings.has(ClientKey.FRAME_MAX)) {
      factory.setRequestedFrameMax(settings.number(ClientKey.FRAME_MAX));
    }
    if (settings.has(ClientKey.CHANNEL_MAX)) {
      factory.setRequestedChannelMax(settings.number(ClientKey.CHANNEL_MAX));
    }
    if (settings.is(ClientKey.SASL_MECHANISM, "external")) {
      factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
    }
    return factory;
  }

  /** Deliveries only go into a buffer, so a pool in between would add nothing but a hand-off. */
  private static ExecutorService onCallersThread() {
    return new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
      @Override
      public void execute(Runnable task) {
        task.run();
      }
    };
  }
}
