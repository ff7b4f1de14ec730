package io.mqlab.kafka.wire;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.SendError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * One partition's batches, from the first message to the outcome: their order, their sequence
 * numbers and their retries. It does no I/O.
 */
final class PartitionQueue {
  /** Hears one outcome for each batch, and then that the lane has finished with its bytes. */
  interface Outcomes {
    void acknowledged(BatchBuffer batch, long firstOffset);

    void unacknowledged(BatchBuffer batch, SendError error);

    void released(BatchBuffer batch);
  }

  private final int topic;
  private final int partition;
  private final WireSettings settings;
  private final long producerId;
  private final Outcomes outcomes;

  // Oldest first. Those that have been attempted come before all that have not.
  private final Deque<PendingBatch> attempted = new ArrayDeque<>(1);
  private final Deque<PendingBatch> waiting = new ArrayDeque<>(1);
  private int inFlight;
  private int nodeInFlight;
  private long notBeforeNanos;

  // Batches go one at a time until one is acknowledged, and again after any failure. A leader that
  // knows nothing of a producer takes any sequence number, so if the first of two failed, the
  // second would get in ahead of it. And a leader recognises only the last five as repeats.
  private boolean pipelining;
  private boolean gap;
  private short epoch;
  private int nextSequence;

  PartitionQueue(
      int topic, int partition, WireSettings settings, long producerId, Outcomes outcomes) {
    this.topic = topic;
    this.partition = partition;
    this.settings = settings;
    this.producerId = producerId;
    this.outcomes = outcomes;
  }

  int topic() {
    return topic;
  }

  int partition() {
    return partition;
  }

  boolean idle() {
    return attempted.isEmpty() && waiting.isEmpty();
  }

  /** How many batches have yet to be attempted. */
  int backlog() {
    return waiting.size();
  }

  /** The batch that still takes messages, if there is one. */
  @Nullable PendingBatch open() {
    PendingBatch last = waiting.peekLast();
    return last == null || last.closed ? null : last;
  }

  PendingBatch add(BatchBuffer batch, long now) {
    PendingBatch pendingBatch = new PendingBatch(this, batch, now);
    waiting.add(pendingBatch);
    return pendingBatch;
  }

  /** The batch that may go to this node now, full or not. */
  @Nullable PendingBatch next(int node, long now) {
    if (now < notBeforeNanos || (inFlight > 0 && (!pipelining || node != nodeInFlight))) {
      return null;
    }
    if (attempted.size() > inFlight) {
      return attempted.peekFirst();
    }
    return inFlight < settings.maxInFlight() ? waiting.peekFirst() : null;
  }

  /** Readies the batch that {@link #next} gave. One of the two kinds of answer must follow. */
  void dispatch(PendingBatch pendingBatch, int node) {
    if (pendingBatch.failures == 0) {
      attempted.add(waiting.remove());
    }
    if (!pendingBatch.sealed && settings.idempotent()) {
      pendingBatch.buffer.seal(producerId, epoch, nextSequence);
      pendingBatch.firstSequence = nextSequence;
      nextSequence = sequenceAfter(pendingBatch);
    } else if (!pendingBatch.sealed) {
      pendingBatch.buffer.seal(
          RecordBatch.NO_PRODUCER_ID, RecordBatch.NO_PRODUCER_EPOCH, RecordBatch.NO_SEQUENCE);
    }
    pendingBatch.closed = true;
    pendingBatch.sealed = true;
    pendingBatch.inFlight = true;
    inFlight++;
    nodeInFlight = node;
  }

  void acknowledged(PendingBatch pendingBatch, long firstOffset) {
    endAttempt(pendingBatch);
    if (!pendingBatch.ended) {
      pendingBatch.ended = true;
      outcomes.acknowledged(pendingBatch.buffer, firstOffset);
    }
    release(pendingBatch);
    pipelining |= attempted.isEmpty();
    bridgeGap();
  }

  void failed(PendingBatch pendingBatch, SendFailure failure, long now) {
    endAttempt(pendingBatch);
    pipelining = false;
    // For a later batch this only means that one ahead of it is still to be sent again.
    gap |= failure.outOfSequence() && pendingBatch.equals(attempted.peekFirst());
    pendingBatch.maybeWritten |= failure.mayHaveAppended();
    pendingBatch.lastFailure = failure;
    pendingBatch.failures++;
    if (pendingBatch.ended || !failure.retriable() || pendingBatch.failures > settings.retries()) {
      giveUp(pendingBatch, failure);
    } else {
      notBeforeNanos = now + settings.retryBackoff().nanosAfter(pendingBatch.failures - 1);
    }
    bridgeGap();
  }

  /** Gives up the batches that are older than {@code delivery.timeout.ms}. */
  void expire(long now) {
    PendingBatch oldest = attempted.isEmpty() ? waiting.peekFirst() : attempted.peekFirst();
    long begunBy = now - settings.deliveryNanos();
    if (oldest != null && oldest.begunNanos <= begunBy) {
      giveUpUntil(begunBy, "no acknowledgement came within delivery.timeout.ms");
    }
  }

  /** Gives up every batch. No answer may follow. */
  void abandon() {
    giveUpUntil(Long.MAX_VALUE, "no acknowledgement had come when the run ended");
  }

  private void giveUpUntil(long begunBy, String why) {
    for (PendingBatch pendingBatch : List.copyOf(attempted)) {
      if (pendingBatch.begunNanos <= begunBy) {
        SendFailure last = pendingBatch.lastFailure;
        String detail = last == null ? why : why + "; the last attempt met " + last.name();
        giveUp(pendingBatch, new SendFailure(Errors.REQUEST_TIMED_OUT, detail));
      }
    }
    while (!waiting.isEmpty() && waiting.getFirst().begunNanos <= begunBy) {
      giveUp(waiting.getFirst(), new SendFailure(Errors.REQUEST_TIMED_OUT, why));
    }
  }

  /**
   * A batch that was given up has left a gap in the numbers, so they start again in a new epoch.
   * Under new numbers the leader would not recognise a repeat, so only a batch that it certainly
   * lacks is sent again.
   */
  private void bridgeGap() {
    if (!gap || inFlight > 0) {
      return;
    }
    if (epoch == Short.MAX_VALUE) {
      throw new CannotRunException("the wire client has used up its epochs on failed batches.");
    }
    gap = false;
    pipelining = false;
    epoch++;
    nextSequence = 0;
    for (PendingBatch pendingBatch : List.copyOf(attempted)) {
      pendingBatch.sealed = false;
      if (pendingBatch.maybeWritten) {
        giveUp(pendingBatch, SendFailure.of(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER));
      }
    }
  }

  private void endAttempt(PendingBatch pendingBatch) {
    pendingBatch.inFlight = false;
    inFlight--;
  }

  private void giveUp(PendingBatch pendingBatch, SendFailure failure) {
    pendingBatch.closed = true;
    if (!pendingBatch.ended) {
      pendingBatch.ended = true;
      outcomes.unacknowledged(
          pendingBatch.buffer,
          new SendError(pendingBatch.errorKind(), failure.name(), failure.detail()));
    }
    if (!pendingBatch.inFlight) {
      reuseNumbers(pendingBatch);
      release(pendingBatch);
    }
  }

  /**
   * The numbers of the last batch are free again if the leader certainly lacks it. A gap would cost
   * the next batch a back-off, in which it could grow too old for the topic, and leave a gap too.
   */
  private void reuseNumbers(PendingBatch refused) {
    if (settings.idempotent()
        && refused.sealed
        && !refused.maybeWritten
        && sequenceAfter(refused) == nextSequence) {
      nextSequence = refused.firstSequence;
    }
  }

  private static int sequenceAfter(PendingBatch pendingBatch) {
    return DefaultRecordBatch.incrementSequence(
        pendingBatch.firstSequence, pendingBatch.buffer.contents().messages());
  }

  private void release(PendingBatch pendingBatch) {
    if (!attempted.remove(pendingBatch)) {
      waiting.remove(pendingBatch);
    }
    outcomes.released(pendingBatch.buffer);
  }
}
