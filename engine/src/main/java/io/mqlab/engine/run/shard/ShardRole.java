package io.mqlab.engine.run.shard;

import io.mqlab.engine.record.Observations;
import io.mqlab.engine.workload.Peers.Ending;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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
  Optional<String> stopRequest();

  /**
   * Says that this shard has sent all that it will, and waits until consumers may leave.
   *
   * @param beforeLeaving told, before any consumer of the run leaves, whether all has been
   *     delivered
   */
  Ending drain(BooleanSupplier giveUp, Consumer<Boolean> beforeLeaving);

  /** Its place among the others. Its clock's error is known only if it was checked at the end. */
  Observations.Worker worker();
}
