package io.mqlab.lab.relay;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * An accepted connection, and the one that carries it on to a node. Only the relay's thread acts.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a close.
final class RelayedConnection {
  private final SocketChannel caller;
  private final String node;
  private final InetSocketAddress target;
  private final Consumer<RelayedConnection> closed;
  private final Pipe requests;
  private final Pipe answers;
  private @Nullable String source;
  private @Nullable SocketChannel callee;
  private int halfClosed;

  RelayedConnection(
      SocketChannel caller,
      String node,
      InetSocketAddress target,
      RandomGenerator random,
      Consumer<RelayedConnection> closed) {
    this.caller = caller;
    this.node = node;
    this.target = target;
    this.closed = closed;
    this.requests = new Pipe(random, how -> pass(how, callee));
    this.answers = new Pipe(random, how -> pass(how, caller));
    requests.readFrom(caller);
    caller.pipeline().addLast(new Reader(requests, answers));
  }

  /**
   * Calls the node before it is known who called, for when no link is cut. Finding that out is
   * costly, and clients call a node that is down many times a second.
   */
  void connectFirst(Runnable identify, BooleanSupplier anyCut) {
    connect(
        identify,
        () -> {
          if (anyCut.getAsBoolean()) {
            // A cut began meanwhile, and the refusal must not cross it.
            answers.end(Pipe.End.RESET);
            identify.run();
          } else {
            reset();
          }
        });
  }

  /** Call it before {@link #identify}. */
  void showTo(Pipe.Inspector ofRequests, Optional<Pipe.Inspector> ofAnswers) {
    requests.showTo(ofRequests);
    ofAnswers.ifPresent(answers::showTo);
  }

  Pipe requests() {
    return requests;
  }

  Pipe answers() {
    return answers;
  }

  /** Whether the node can still be sent anything. */
  boolean reachesNode() {
    return callee != null && callee.isActive() && !answers.ended();
  }

  boolean stoppedBy(LinkRule rule) {
    return requests.stoppedBy(rule);
  }

  /** Nothing is carried until this. */
  void identify(String name, Collection<LinkRule> rules) {
    source = name;
    obey(rules);
    resetIfAbandoned();
    answers.writeTo(caller);
    if (callee != null && callee.isActive()) {
      requests.writeTo(callee);
    }
  }

  void obey(Collection<LinkRule> rules) {
    if (source != null) {
      requests.obey(between(source, node, rules));
      answers.obey(between(node, source, rules));
      if (callee == null && caller.isOpen() && !cut()) {
        // The caller has been accepted, so a reset is the nearest thing to a refusal.
        connect(
            () -> requests.writeTo(Objects.requireNonNull(callee)),
            () -> answers.end(Pipe.End.RESET));
      }
    }
  }

  /** The port from which the relay calls the node, once it does. */
  int outgoingPort() {
    InetSocketAddress own = callee == null ? null : callee.localAddress();
    return own == null ? 0 : own.getPort();
  }

  void reset() {
    for (SocketChannel channel : new SocketChannel[] {caller, callee}) {
      if (channel != null && channel.isOpen()) {
        channel.config().setSoLinger(0);
      }
    }
    close();
  }

  private static List<LinkRule> between(String from, String to, Collection<LinkRule> rules) {
    return rules.stream().filter(rule -> !from.equals(to) && rule.links.test(from, to)).toList();
  }

  /** A handshake needs both directions. */
  private boolean cut() {
    return requests.held() || answers.held();
  }

  /** On a real network it would never have connected, so the node is never to hear of it. */
  private void resetIfAbandoned() {
    if (callee == null && cut() && requests.ended()) {
      reset();
    }
  }

  private void connect(Runnable answered, Runnable refused) {
    ChannelFuture attempt =
        new Bootstrap()
            .group(caller.eventLoop())
            .channel(NioSocketChannel.class)
            .option(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .option(ChannelOption.WRITE_BUFFER_WATER_MARK, Relay.WRITE_BUFFER)
            .handler(new Reader(answers, requests))
            .connect(target);
    if (!(attempt.channel() instanceof SocketChannel channel)) {
      reset();
      return;
    }
    callee = channel;
    answers.readFrom(channel);
    attempt.addListener(done -> (done.isSuccess() ? answered : refused).run());
  }

  private void pass(Pipe.End how, @Nullable SocketChannel to) {
    if (how == Pipe.End.RESET || to == null) {
      reset();
    } else if (++halfClosed == 2) {
      close();
    } else {
      to.shutdownOutput();
    }
  }

  private void close() {
    requests.discard();
    answers.discard();
    caller.close();
    if (callee != null) {
      callee.close();
    }
    closed.accept(this);
  }

  /** Fills one pipe from a channel, and lets the other write to it. */
  private final class Reader extends ChannelInboundHandlerAdapter {
    private final Pipe in;
    private final Pipe out;

    Reader(Pipe in, Pipe out) {
      this.in = in;
      this.out = out;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      in.add((ByteBuf) bytes);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      in.flush();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      if (context.channel().isWritable()) {
        // Later, since this may come from within a write of the same pipe.
        context.executor().execute(out::flush);
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof ChannelInputShutdownEvent) {
        end(Pipe.End.HALF_CLOSE);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
      end(Pipe.End.RESET);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      end(Pipe.End.RESET);
    }

    private void end(Pipe.End how) {
      in.end(how);
      resetIfAbandoned();
    }
  }
}
