package io.mqlab.engine.run.shard;

import io.mqlab.engine.record.ledger.Digest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one shard has to say. It says it again and again, so a status that is lost, repeated or
 * overtaken does no harm.
 *
 * @param nonce tells apart two processes that claim the same shard
 * @param sentNanos by the sender's own monotonic clock
 * @param trouble why the run must end early
 * @param disturbed whether the sender saw something that could have cost the log messages
 * @param originNanos the moment, by the leader's monotonic clock, at which the sender's run clock
 *     reads zero
 * @param orders the leader's alone
 */
record ShardStatus(
    int shard,
    long nonce,
    String plan,
    long sentNanos,
    Step step,
    @Nullable String trouble,
    boolean disturbed,
    @Nullable Long originNanos,
    Digest acknowledged,
    Digest delivered,
    @Nullable Orders orders) {

  /** How far a shard has got. The leader's step is an order to the others. */
  enum Step {
    HERE,
    /** Its consumers have their places. */
    READY,
    LOADING,
    /** Its producers have finished, so {@code acknowledged} is final. */
    SENT,
    /** It counts no more duplicates, since leaving a group can cause some. */
    CLOSING,
    LEAVING,
    /** It has no client left on the run's topics. */
    GONE
  }

  /**
   * What the leader has decided and received.
   *
   * @param roll the nonce of each shard that takes part; empty until that is settled
   * @param lags of each process's statuses, by nonce
   * @param calendarNanos the leader's time of day, less its monotonic clock
   * @param started every shard has set its clock, so messages may flow
   * @param complete every group has had every acknowledged message once
   */
  record Orders(
      Map<Integer, Long> roll,
      Map<Long, MessageDelays.Least> lags,
      long calendarNanos,
      boolean started,
      boolean complete) {}

  boolean reached(Step wanted) {
    return step.compareTo(wanted) >= 0;
  }

  String whyStopped() {
    return "shard " + shard + " stopped, as " + trouble;
  }
}
