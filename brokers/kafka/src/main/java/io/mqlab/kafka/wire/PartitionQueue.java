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
  /** Hears one outcome for each batch, and then that the queue has finished with its bytes. */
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

  PendingBatch add(BatchBuffer buffer, long now) {
    PendingBatch batch = new PendingBatch(this, buffer, now);
    waiting.add(batch);
    return batch;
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
  void dispatch(PendingBatch batch, int node) {
    if (batch.failures == 0) {
      attempted.add(waiting.remove());
    }
    if (!batch.sealed && settings.idempotent()) {
      batch.buffer.seal(producerId, epoch, nextSequence);
      batch.firstSequence = nextSequence;
      nextSequence = sequenceAfter(batch);
    } else if (!batch.sealed) {
      batch.buffer.seal(
          RecordBatch.NO_PRODUCER_ID, RecordBatch.NO_PRODUCER_EPOCH, RecordBatch.NO_SEQUENCE);
    }
    batch.closed = true;
    batch.sealed = true;
    batch.inFlight = true;
    inFlight++;
    nodeInFlight = node;
  }

  void acknowledged(PendingBatch batch, long firstOffset) {
    endAttempt(batch);
    if (!batch.ended) {
      batch.ended = true;
      outcomes.acknowledged(batch.buffer, firstOffset);
    }
    release(batch);
    pipelining |= attempted.isEmpty();
    bridgeGap();
  }

  void failed(PendingBatch batch, SendFailure failure, long now) {
    endAttempt(batch);
    pipelining = false;
    // For a later batch this only means that one ahead of it is still to be sent again.
    gap |= failure.outOfSequence() && batch.equals(attempted.peekFirst());
    batch.maybeWritten |= failure.mayHaveAppended();
    batch.lastFailure = failure;
    batch.failures++;
    if (batch.ended || !failure.retriable() || batch.failures > settings.retries()) {
      giveUp(batch, failure);
    } else {
      notBeforeNanos = now + settings.retryBackoff().nanosAfter(batch.failures - 1);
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
    for (PendingBatch batch : List.copyOf(attempted)) {
      if (batch.begunNanos <= begunBy) {
        SendFailure last = batch.lastFailure;
        String detail = last == null ? why : why + "; the last attempt met " + last.name();
        giveUp(batch, new SendFailure(Errors.REQUEST_TIMED_OUT, detail));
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
    for (PendingBatch batch : List.copyOf(attempted)) {
      batch.sealed = false;
      if (batch.maybeWritten) {
        giveUp(batch, SendFailure.of(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER));
      }
    }
  }

  private void endAttempt(PendingBatch batch) {
    batch.inFlight = false;
    inFlight--;
  }

  private void giveUp(PendingBatch batch, SendFailure failure) {
    batch.closed = true;
    if (!batch.ended) {
      batch.ended = true;
      outcomes.unacknowledged(
          batch.buffer, new SendError(batch.errorKind(), failure.name(), failure.detail()));
    }
    if (!batch.inFlight) {
      reuseNumbers(batch);
      release(batch);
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

  private static int sequenceAfter(PendingBatch batch) {
    return DefaultRecordBatch.incrementSequence(
        batch.firstSequence, batch.buffer.contents().messages());
  }

  private void release(PendingBatch batch) {
    if (!attempted.remove(batch)) {
      waiting.remove(batch);
    }
    outcomes.released(batch.buffer);
  }
}
