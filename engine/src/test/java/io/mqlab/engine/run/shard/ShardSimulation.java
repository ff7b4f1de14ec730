package io.mqlab.engine.run.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.engine.record.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Shards on clocks of their own, whose statuses take random times and may be lost. Only one thread
 * runs at a time, and time passes only when it waits, so a seed always gives the same run.
 */
final class ShardSimulation {
  private static final long LONGEST_NANOS = Duration.ofHours(1).toNanos();

  private record Event(long at, long order, Runnable action) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private final List<Node> nodes = new ArrayList<>();
  private final Semaphore yielded = new Semaphore(0);
  private final Random random;
  private long now;
  private long order;

  ShardSimulation(long seed) {
    this.random = new Random(seed);
  }

  /** One process. Its clock has any origin, and runs up to 100 millionths fast or slow. */
  final class Node implements Clock {
    final StatusExchange exchange;
    private final long origin = random.nextLong() / 4;
    private final double drift = (random.nextDouble() - 0.5) * 2e-4;
    // The way to the broker need not be as long as the way back.
    private final long upNanos = random.nextInt(8_000_000);
    private final long downNanos = random.nextInt(8_000_000);
    private final Semaphore turn = new Semaphore(0);
    boolean cutOff;
    boolean done;
    Throwable error;

    private Node(Shard shard, String plan) {
      ShardConfig config = new ShardConfig(shard, "id", Optional.empty(), Duration.ofSeconds(5));
      this.exchange = new StatusExchange(config, plan, Duration.ofSeconds(10), this);
    }

    long at(long trueNanos) {
      return origin + trueNanos + (long) ((double) trueNanos * drift);
    }

    @Override
    public long nanos() {
      return at(now);
    }

    @Override
    public void pause(long nanos) {
      later(Math.max(nanos, 1000), this::resume);
      yielded.release();
      turn.acquireUninterruptibly();
    }

    private void resume() {
      turn.release();
      yielded.acquireUninterruptibly();
    }

    private void status(int lastSends) {
      byte[] body = exchange.encodedStatus();
      for (Node other : nodes) {
        if (!cutOff && !other.cutOff && random.nextInt(20) > 0) {
          later(
              upNanos + other.downNanos + random.nextInt(30_000_000),
              () -> other.exchange.receive(body));
        }
      }
      if (lastSends > 0) {
        later(
            Math.min(exchange.pause().toNanos(), 100_000_000),
            () -> status(done ? lastSends - 1 : lastSends));
      }
    }
  }

  long now() {
    return now;
  }

  Node add(Shard shard, String plan, Duration late, Consumer<Node> work) {
    Node node = new Node(shard, plan);
    Thread thread =
        new Thread(
            () -> {
              node.turn.acquireUninterruptibly();
              try {
                work.accept(node);
              } catch (RuntimeException | AssertionError e) {
                node.error = e;
                node.exchange.requestStop(String.valueOf(e.getMessage()));
              }
              node.exchange.advance(ShardStatus.Step.GONE);
              node.done = true;
              yielded.release();
            });
    thread.setDaemon(true);
    thread.start();
    later(
        late.toNanos(),
        () -> {
          nodes.add(node);
          node.status(5);
          node.resume();
        });
    return node;
  }

  void run() {
    while (!events.isEmpty()) {
      Event next = events.remove();
      now = next.at;
      assertThat(now).as("every wait ends").isLessThan(LONGEST_NANOS);
      next.action.run();
    }
  }

  private void later(long nanos, Runnable action) {
    events.add(new Event(now + nanos, order++, action));
  }
}
