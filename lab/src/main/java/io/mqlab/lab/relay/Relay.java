package io.mqlab.lab.relay;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Daemons;
import io.mqlab.api.broker.Requests;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Carries TCP connections to nodes on loopback, under rules that hold, delay or slow each
 * direction. One thread does it all, so that a rule is in force everywhere at one instant.
 */
public final class Relay implements AutoCloseable {
  // Not the JVM's loopback address, which may be IPv6's: nodes are told of this one.
  public static final InetAddress ADDRESS = NetUtil.LOCALHOST4;
  static final WriteBufferWaterMark WRITE_BUFFER = new WriteBufferWaterMark(128 << 10, 256 << 10);

  // Netty would print warnings, as of a namespace with no hardware address. A logger that nothing
  // holds loses its level.
  private static final Logger NETTY_LOG = Logger.getLogger("io.netty");

  static {
    NETTY_LOG.setLevel(Level.OFF);
  }

  /** Finds out who is at the other end of an accepted connection. */
  @FunctionalInterface
  public interface Callers {
    /** It must not block. Any thread may give the answer, which is a name that rules know. */
    void identify(int callersPort, int relaysPort, Consumer<String> answer);
  }

  private final EventLoopGroup thread = new NioEventLoopGroup(1, Daemons.named("relay"));
  private final Set<RelayedConnection> connections = new LinkedHashSet<>();
  private final List<LinkRule> rules = new ArrayList<>();
  private final Callers callers;
  private final RandomGenerator random;
  private volatile Optional<AppLinks> app = Optional.empty();
  private volatile Optional<RequestFaults> faults = Optional.empty();

  public Relay(Callers callers, long seed) {
    this.callers = callers;
    this.random = new SplittableRandom(seed);
  }

  /**
   * Listens for a node, and returns the port.
   *
   * @param port 0 for any
   */
  public int listen(int port, String node, int nodesPort) {
    InetSocketAddress target = new InetSocketAddress(ADDRESS, nodesPort);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(thread)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WRITE_BUFFER)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel caller) {
                    accept(caller, node, target);
                  }
                })
            .bind(ADDRESS, port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new CannotRunException(
          "cannot listen on 127.0.0.1:" + port + ": " + Causes.rootMessage(bound.cause()) + ".",
          bound.cause());
    }
    return ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  /** It is in force when this returns. */
  public void add(LinkRule rule) {
    change(() -> rules.add(rule));
  }

  public void remove(LinkRule rule) {
    change(() -> rules.remove(rule));
  }

  /** From now on it tells the requests of clients apart: the application's, if it follows one. */
  void read(Requests protocol) {
    faults = Optional.of(new RequestFaults(protocol, thread.next()));
  }

  /** Empty until it can {@link #read} requests. */
  Optional<RequestFaults> requestFaults() {
    return faults;
  }

  /** From now on it reads the traffic of callers that are the application's instances. */
  AppLinks follow(Requests protocol, AppLinks.Tap tap) {
    AppLinks links = new AppLinks(this, tap);
    read(protocol);
    app = Optional.of(links);
    return links;
  }

  /** Resets the connections on which a request waits because of this rule. */
  void resetHeldBy(LinkRule rule) {
    change(
        () ->
            List.copyOf(connections).stream()
                .filter(it -> it.stoppedBy(rule))
                .forEach(RelayedConnection::reset));
  }

  /** The ports from which the relay now calls nodes. */
  public Set<Integer> outgoingPorts() {
    return await(
        () ->
            connections.stream().map(RelayedConnection::outgoingPort).collect(Collectors.toSet()));
  }

  @Override
  public void close() {
    if (!thread.isShuttingDown()) {
      await(Executors.callable(() -> List.copyOf(connections).forEach(RelayedConnection::reset)));
      thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
  }

  private void accept(SocketChannel caller, String node, InetSocketAddress target) {
    RelayedConnection connection =
        new RelayedConnection(caller, node, target, random, connections::remove);
    connections.add(connection);
    int from = caller.remoteAddress().getPort();
    int to = caller.localAddress().getPort();
    Runnable identify =
        () -> callers.identify(from, to, name -> thread.execute(() -> identify(connection, name)));
    if (anyCut()) {
      identify.run();
    } else {
      connection.connectFirst(identify, this::anyCut);
    }
  }

  private void identify(RelayedConnection connection, String caller) {
    if (app.isPresent() ? AppLinks.isInstance(caller) : RelayNetwork.isClient(caller)) {
      faults.ifPresent(it -> inspect(connection, caller, it));
    }
    connection.identify(caller, rules);
  }

  private void inspect(RelayedConnection connection, String caller, RequestFaults traps) {
    RequestGate requests =
        new RequestGate(
            traps.protocol(), request -> app.ifPresent(it -> it.passed(caller, request.kind())));
    Pipe.Inspector gate =
        (bytes, held) ->
            requests.admit(
                bytes, it -> held.test(it.kind()) || traps.stops(connection, caller, it));
    connection.showTo(
        app.map(it -> it.ofRequests(gate)).orElse(gate), app.map(AppLinks::ofAnswers));
  }

  private boolean anyCut() {
    return rules.stream().anyMatch(rule -> rule.effect instanceof LinkRule.Hold);
  }

  private void change(Runnable ofRules) {
    await(
        Executors.callable(
            () -> {
              ofRules.run();
              List.copyOf(connections).forEach(it -> it.obey(rules));
            }));
  }

  private <T> T await(Callable<T> task) {
    return thread.submit(task).syncUninterruptibly().getNow();
  }
}
