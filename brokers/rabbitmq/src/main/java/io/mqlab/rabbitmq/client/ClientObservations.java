package io.mqlab.rabbitmq.client;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** What the run's clients have seen, as far as it bears on the reading of their results. */
public final class ClientObservations {
  public final LongAdder messages = new LongAdder();
  public final LongAdder bytes = new LongAdder();
  public final LongAdder returnedUnconfirmed = new LongAdder();

  /** The most times that any message had been given back to its quorum queue. */
  public final LongAccumulator mostRedeliveries = new LongAccumulator(Math::max, 0);

  /** Messages in the user's queue that another program sent. */
  public final LongAdder foreignMessages = new LongAdder();

  /** Whether the user's queue had more consumers than the run's. */
  public final AtomicBoolean foreignConsumers = new AtomicBoolean();

  /** Whether other processes of the run have traffic that is not counted here. */
  public final boolean partial;

  /** The connections on which messages were sent without confirms. */
  public final Set<AmqpConnection> unconfirmedConnections = ConcurrentHashMap.newKeySet();

  private final long startNanos = System.nanoTime();

  public ClientObservations(boolean partial) {
    this.partial = partial;
  }

  public long ageMillis() {
    return (System.nanoTime() - startNanos) / 1_000_000;
  }
}
