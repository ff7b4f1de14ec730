package io.mqlab.engine.run.shard;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.engine.ThreadSet;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Carries the shards' statuses over a small topic of the broker under test, which each reads whole.
 */
public final class CoordinationTopic implements AutoCloseable {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final Duration CLOSE_TIME = Duration.ofSeconds(10);
  private static final Duration BETWEEN_LAST_SENDS = Duration.ofSeconds(1);

  private final StatusExchange exchange;
  private final Producer producer;
  private final ThreadSet reader;
  private volatile boolean stoppedReading;
  private volatile boolean closed;
  private volatile boolean goneAcknowledged;

  /** Starts sending and reading. The session has a group for each shard. */
  public CoordinationTopic(MessageSession session, StatusExchange exchange) {
    this.exchange = exchange;
    this.producer = session.producer(0);
    this.reader = new ThreadSet(exchange.failure);
    Consumer consumer = session.consumer(exchange.config.shard().index(), 0);
    reader.start("coordination-reader", () -> read(consumer));
    new ThreadSet(exchange.failure).start("coordination-writer", this::write);
  }

  private void read(Consumer consumer) {
    try (consumer) {
      while (!stoppedReading) {
        consumer.poll(
            POLL_TIME, (topic, partition, offset, body, header) -> exchange.receive(body));
      }
    }
  }

  private void write() {
    try {
      while (!closed) {
        exchange.changes.drainPermits();
        boolean last = exchange.status().reached(ShardStatus.Step.GONE);
        producer.send(0, null, exchange.encodedStatus(), null, new Sent(last));
        // A status after the last one could find the topic gone, and have the broker make it anew.
        Duration pause = last ? BETWEEN_LAST_SENDS : exchange.pause();
        exchange.changes.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS);
        if (goneAcknowledged) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tells the leader that this shard has left. Its other clients must be closed by now. */
  @Override
  public void close() {
    stoppedReading = true;
    reader.awaitEnd(Clock.SYSTEM.after(CLOSE_TIME));
    exchange.advance(ShardStatus.Step.GONE);
    Clock.SYSTEM.after(CLOSE_TIME).await(() -> goneAcknowledged);
    closed = true;
    producer.close();
  }

  private final class Sent implements Producer.Callback {
    private final boolean gone;

    Sent(boolean gone) {
      this.gone = gone;
    }

    @Override
    public void acknowledged(int partition, long offset) {
      if (gone) {
        goneAcknowledged = true;
      }
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      // The next status says it all again.
    }
  }
}
