package io.mqlab.rabbitmq;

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
import io.mqlab.api.scenario.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Opens a session's connections, holds them to their deadlines, and closes those that remain. */
final class Dialer implements AutoCloseable {
  static final Duration GOODBYE_TIME = Duration.ofSeconds(2);
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);
  private static final int LARGEST_MESSAGE = 512 * 1024 * 1024;

  final Access access;
  final Alarms alarms = new Alarms();
  final Disconnections disconnections = new Disconnections();
  private final Options options;
  private final String runName;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private volatile boolean anyBroke;
  private volatile boolean closed;

  Dialer(Access access, Options options, String runName) {
    this.access = access;
    this.options = options;
    this.runName = runName;
    Daemons.start("rabbitmq", this::watch);
  }

  /** For the load's producers or consumers. Only the loss of these is reported. */
  Link open(Access.Endpoint node, Scope side, int number) throws IOException {
    return open(
        node,
        side + "s " + number,
        usualAnswerTime(),
        new LinkWatch(disconnections, side.toString(), node.name()));
  }

  Link open(Access.Endpoint node, String purpose) throws IOException {
    return open(node, purpose, usualAnswerTime());
  }

  Link open(Access.Endpoint node, String purpose, Duration answerTime) throws IOException {
    return open(
        node, purpose, answerTime, new LinkWatch(new Disconnections(), purpose, node.name()));
  }

  private Duration usualAnswerTime() {
    return Duration.ofMillis(options.number(Key.RPC_TIMEOUT));
  }

  private Link open(Access.Endpoint node, String purpose, Duration answerTime, LinkWatch watch)
      throws IOException {
    if (closed) {
      throw new IOException("the run is over");
    }
    String host = node.address().host().replaceAll("[\\[\\]]", "");
    Wire wire = connect(host, node.address().port());
    try {
      wire.setSoTimeout(options.number(Key.HANDSHAKE_TIMEOUT) / 2);
      Socket socket = access.tls().isPresent() ? access.tls().get().over(wire, host) : wire;
      Connection connection =
          factory(socket, answerTime)
              .newConnection(
                  new OnCallersThread(),
                  // The client's own resolver would try the one socket again for each address.
                  () -> List.of(new com.rabbitmq.client.Address(host, node.address().port())),
                  runName + " " + purpose);
      Link link = new Link(node, wire, connection, options, alarms, watch);
      links.add(link);
      connection.addShutdownListener(cause -> ended(link, cause));
      return link;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      wire.drop();
      throw e instanceof IOException io
          ? io
          : new IOException(e instanceof TimeoutException ? new IOException("no answer") : e);
    }
  }

  /** Whether any connection has ended other than by a goodbye from mqlab. */
  boolean anyBroke() {
    return anyBroke;
  }

  @Override
  public void close() {
    Deadline deadline = Clock.SYSTEM.after(GOODBYE_TIME);
    for (Link link : links) {
      if (deadline.passed()) {
        link.drop();
      } else {
        link.close(GOODBYE_TIME);
      }
    }
    closed = true;
  }

  /** Tries each of the host's addresses in turn. */
  private Wire connect(String host, int port) throws IOException {
    InetAddress[] addresses = InetAddress.getAllByName(host);
    for (int index = 0; ; index++) {
      Wire wire = new Wire();
      try {
        wire.connect(
            new InetSocketAddress(addresses[index], port), options.number(Key.CONNECT_TIMEOUT));
        return wire;
      } catch (IOException e) {
        wire.drop();
        if (index == addresses.length - 1) {
          throw e;
        }
      }
    }
  }

  private void ended(Link link, ShutdownSignalException cause) {
    links.remove(link);
    if (!cause.isInitiatedByApplication()) {
      anyBroke = true;
    }
  }

  private void watch() {
    while (!closed) {
      links.forEach(Link::enforceDeadlines);
      Clock.SYSTEM.after(BETWEEN_ROUNDS).sleep();
    }
  }

  private ConnectionFactory factory(Socket connected, Duration answerTime) {
    ConnectionFactory factory =
        new ConnectionFactory() {
          @Override
          protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
            return (address, name) -> new SocketFrameHandler(connected);
          }
        };
    factory.setUsername(access.user());
    factory.setPassword(access.password());
    factory.setVirtualHost(access.virtualHost());
    // Recovery restarts a channel's count of confirms, and never answers for the sends in flight.
    factory.setAutomaticRecoveryEnabled(false);
    factory.setThreadFactory(Daemons.named("rabbitmq"));
    factory.setRequestedHeartbeat(options.number(Key.HEARTBEAT));
    factory.setHandshakeTimeout(options.number(Key.HANDSHAKE_TIMEOUT));
    factory.setChannelRpcTimeout((int) answerTime.toMillis());
    factory.setMaxInboundMessageBodySize(LARGEST_MESSAGE + 1);
    if (options.has(Key.FRAME_MAX)) {
      factory.setRequestedFrameMax(options.number(Key.FRAME_MAX));
    }
    if (options.has(Key.CHANNEL_MAX)) {
      factory.setRequestedChannelMax(options.number(Key.CHANNEL_MAX));
    }
    if (options.is(Key.SASL_MECHANISM, "external")) {
      factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
    }
    return factory;
  }

  /** Deliveries only go into an inbox, so a pool in between would add nothing but a hand-off. */
  private static final class OnCallersThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
