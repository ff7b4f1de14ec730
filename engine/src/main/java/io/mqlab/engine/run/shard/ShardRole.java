package io.mqlab.engine.run.shard;

import io.mqlab.engine.record.Observations;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** A shard's part in the steps that all take together. Its methods are called in this order. */
public sealed interface ShardRole permits LeaderShard, FollowerShard {
  /** Waits until it is settled which shards take part, and returns them. */
  Set<Integer> assemble();

  /**
   * Waits until all are ready and their clocks are set.
   *
   * @param ready whether this shard's consumers have their places
   * @param setClock takes the moment, by this machine's monotonic clock, at which the load begins
   */
  void agreeOnStart(BooleanSupplier ready, LongConsumer setClock);

  /** Why another shard wants the load ended, if one does. */
  Optional<String> trouble();

  /**
   * Says that this shard has sent all that it will, and waits until consumers may leave.
   *
   * @param closeBooks told, before any consumer of the run leaves, whether all has been delivered
   */
  Ending drain(BooleanSupplier giveUp, java.util.function.Consumer<Boolean> closeBooks);

  /** Its place among the others. Its clock's error is known only if it was checked at the end. */
  Observations.Worker worker();

  /** How the shards' wait for their consumers ended. */
  enum Ending {
    /** Every group has had every acknowledged message. */
    COMPLETE,
    /** No other shard can say more. The lead is to read to the end, and so find what is missing. */
    OPEN,
    /** Time ran out, or a shard fell silent. Nothing can be proved lost. */
    UNFINISHED
  }
}
