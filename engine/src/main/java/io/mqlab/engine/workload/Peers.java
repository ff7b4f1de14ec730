package io.mqlab.engine.workload;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.store.run.RunFolder;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The other shards of a run, as one of them sees them. The defaults are for a run that has none.
 */
public interface Peers {
  Peers NONE = new Peers() {};

  default Shard shard() {
    return Shard.ONLY;
  }

  /** Makes this shard's ledger. */
  default Ledger ledger(RunPlan plan, RunFolder folder) {
    return new Ledger(plan, shard(), false, folder);
  }

  /** Whether the group's consumers, in all the shards, are ready for the first message. */
  default boolean joined(MessageSession session, int group) {
    return session.joined(group);
  }

  /** Waits until every shard is {@code ready}, and plans when the clock is to read zero. */
  default void agreeOnStart(BooleanSupplier ready, RunClock clock) {
    Duration joinTime = Duration.ofSeconds(60);
    if (!clock.after(joinTime).await(ready)) {
      throw new CannotRunException(
          "the consumers had not formed their group after %s."
              .formatted(Words.seconds(joinTime.toMillis())));
    }
  }

  /** Why another shard wants the load ended, if one does. */
  default Optional<String> stopRequest() {
    return Optional.empty();
  }

  /** Asks the others to end the load. */
  default void requestStop(String why) {}

  /**
   * Says that this shard has sent all that it will, and waits until its consumers may leave.
   *
   * @param disturbed whether it has seen something that could have cost the log messages
   */
  default Ending drain(boolean disturbed, BooleanSupplier giveUp) {
    return Ending.OPEN;
  }

  /** Whether another shard has said that it was disturbed. */
  default boolean disturbed() {
    return false;
  }

  default Optional<Observations.Worker> worker() {
    return Optional.empty();
  }

  /** How the shards' wait for their consumers ended. */
  enum Ending {
    /** Every group has had every acknowledged message. */
    COMPLETE,
    /**
     * No other shard can say more. The leader is to read to the end, and so find what is missing.
     */
    OPEN,
    /** Time ran out, or a shard fell silent. Nothing can be proved lost. */
    UNFINISHED
  }
}
