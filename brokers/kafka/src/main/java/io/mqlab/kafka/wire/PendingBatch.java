package io.mqlab.kafka.wire;

import io.mqlab.api.broker.SendError;
import org.jspecify.annotations.Nullable;

/** A batch on its way to a partition, and how its attempts have gone. Its queue updates it. */
final class PendingBatch {
  final PartitionQueue queue;
  final BatchBuffer buffer;
  final long begunNanos;

  /** Whether it takes no more messages. */
  boolean closed;

  /** Whether its header holds the numbers with which it is to be sent. */
  boolean sealed;

  /** Once it is sealed with idempotence: its first sequence number. */
  int firstSequence;

  boolean inFlight;
  int failures;
  @Nullable SendFailure lastFailure;

  /** Whether any attempt that has ended may have been appended, or may be yet. */
  boolean maybeWritten;

  /** Whether its outcome has been given. One that expires in flight still awaits its answer. */
  boolean ended;

  PendingBatch(PartitionQueue queue, BatchBuffer batch, long begunNanos) {
    this.queue = queue;
    this.buffer = batch;
    this.begunNanos = begunNanos;
  }

  /** What can be said of it if it is given up now. The last error alone would not tell. */
  SendError.Kind errorKind() {
    if (inFlight || maybeWritten) {
      boolean refused = !inFlight && lastFailure != null && !lastFailure.retriable();
      return refused ? SendError.Kind.REFUSED_MAYBE_WRITTEN : SendError.Kind.INDETERMINATE;
    }
    return failures > 0 ? SendError.Kind.REFUSED : SendError.Kind.NOT_SENT;
  }
}
