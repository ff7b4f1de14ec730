package io.mqlab.engine.run.shard;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.engine.run.ThreadSet;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Carries the shards' talk over a small topic of the broker under test, which each reads whole. */
public final class CoordinationTopic implements AutoCloseable {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final Duration GOODBYE_TIME = Duration.ofSeconds(10);
  private static final Duration BETWEEN_GOODBYES = Duration.ofSeconds(1);

  private final StatusExchange exchange;
  private final Producer producer;
  private final ThreadSet listening;
  private volatile boolean deaf;
  private volatile boolean closed;
  private volatile boolean saidGoodbye;

  /** Starts talking. The session has a group for each shard. */
  public CoordinationTopic(MessageSession session, StatusExchange exchange) {
    this.exchange = exchange;
    this.producer = session.producer(0);
    this.listening = new ThreadSet(exchange.failure);
    Consumer consumer = session.consumer(exchange.terms.shard().index(), 0);
    listening.start("board-reader", () -> listen(consumer));
    new ThreadSet(exchange.failure).start("board-writer", this::speak);
  }

  private void listen(Consumer consumer) {
    try (consumer) {
      while (!deaf) {
        consumer.poll(POLL_TIME, (topic, partition, offset, body, header) -> exchange.hear(body));
      }
    }
  }

  private void speak() {
    try {
      while (!closed) {
        exchange.news.drainPermits();
        boolean last = exchange.beat().reached(ShardStatus.Step.GONE);
        producer.send(0, null, exchange.say(), null, new Sent(last));
        // A beat after the goodbye could find the topic gone, and have the broker make it anew.
        Duration pause = last ? BETWEEN_GOODBYES : exchange.pause();
        exchange.news.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS);
        if (saidGoodbye) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tells the lead that this shard has left. Its other clients must be closed by now. */
  @Override
  public void close() {
    deaf = true;
    listening.awaitEnd(Clock.SYSTEM.after(GOODBYE_TIME));
    exchange.advance(ShardStatus.Step.GONE);
    Clock.SYSTEM.after(GOODBYE_TIME).await(() -> saidGoodbye);
    closed = true;
    producer.close();
  }

  private final class Sent implements Producer.Callback {
    private final boolean goodbye;

    Sent(boolean goodbye) {
      this.goodbye = goodbye;
    }

    @Override
    public void acknowledged(int partition, long offset) {
      if (goodbye) {
        saidGoodbye = true;
      }
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      // The next beat says it all again.
    }
  }
}
