package io.mqlab.kafka.wire;

import static org.apache.kafka.common.record.internal.DefaultRecordBatch.RECORD_BATCH_OVERHEAD;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.Envelope;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a record batch, used again and again. Where messages are interchangeable it is
 * encoded once, and each use only patches the envelopes and the header.
 */
final class BatchBuffer {
  private final BatchContents contents = new BatchContents();
  private final RecordFormat format;
  // Room comes first for the request's own fields, so that all goes to the socket in one piece.
  private final ByteBuffer buffer;
  private final int start;
  private final int limit;
  private int end;
  private long timestampMs;

  // The records that were encoded once, if any.
  private int[] envelopes = {};
  private int[] crcs = {};
  private int[] ends = {};
  private int bodyBytes;

  /** It takes up to so many bytes or, if that is more, one record of any size. */
  BatchBuffer(RecordFormat format, int headroom, int batchBytes) {
    this.format = format;
    this.buffer = ByteBuffer.allocateDirect(headroom + capacity(format, batchBytes));
    this.start = headroom;
    this.limit = headroom + batchBytes;
    this.end = start + RECORD_BATCH_OVERHEAD;
  }

  static int capacity(RecordFormat format, int batchBytes) {
    return Math.max(batchBytes, RECORD_BATCH_OVERHEAD + format.longest());
  }

  /** Fills it with bodies of one size, for {@link #restamp} to use from then on. */
  void encodeOnce(Supplier<byte[]> bodies) {
    int most = Math.max(1, (limit - end) / format.longest());
    envelopes = new int[most];
    crcs = new int[most];
    ends = new int[most];
    int count = 0;
    for (byte[] body = bodies.get(); count < most && fits(count, null, body); count++) {
      envelopes[count] = format.write(buffer.position(end), count, null, body, 0, 0);
      end = buffer.position();
      ends[count] = end;
      crcs[count] = Envelope.crcAt(buffer, envelopes[count]);
      bodyBytes = body.length;
      body = count + 1 < most ? bodies.get() : body;
    }
    envelopes = Arrays.copyOf(envelopes, count);
  }

  void begin(int topic, int partition, long nowNanos, long timestampMs) {
    contents.begin(topic, partition, nowNanos);
    this.timestampMs = timestampMs;
    end = start + RECORD_BATCH_OVERHEAD;
  }

  /** How many more of the records that were encoded once it has. */
  int unusedRecords() {
    return envelopes.length - contents.messages();
  }

  /** Makes the next ready-made records into these consecutive messages. */
  void restamp(long firstSequence, long[] dueNanos, int from, int count) {
    int used = contents.messages();
    for (int i = 0; i < count; i++) {
      Envelope.restamp(
          buffer,
          envelopes[used + i],
          crcs[used + i],
          firstSequence + i,
          dueNanos[from + i] / 1000);
    }
    end = ends[used + count - 1];
    contents.add(firstSequence, dueNanos, from, count, bodyBytes);
  }

  boolean fits(byte @Nullable [] key, byte[] body) {
    return fits(contents.messages(), key, body);
  }

  /** Encodes a message afresh, whose time is at that index of the array. */
  void append(byte @Nullable [] key, byte[] body, long sequence, long[] dueNanos, int at) {
    format.write(buffer.position(end), contents.messages(), key, body, sequence, dueNanos[at]);
    end = buffer.position();
    contents.add(sequence, dueNanos, at, 1, body.length);
  }

  /** Writes the header, with its CRC. Without idempotence, all three numbers are -1. */
  void seal(long producerId, short epoch, int firstSequence) {
    DefaultRecordBatch.writeHeader(
        buffer.position(start),
        /* baseOffset= */ 0,
        /* lastOffsetDelta= */ contents.messages() - 1,
        bytes(),
        RecordBatch.MAGIC_VALUE_V2,
        CompressionType.NONE,
        TimestampType.CREATE_TIME,
        timestampMs,
        timestampMs,
        producerId,
        epoch,
        firstSequence,
        /* isTransactional= */ false,
        /* isControlBatch= */ false,
        /* isDeleteHorizonSet= */ false,
        RecordBatch.NO_PARTITION_LEADER_EPOCH,
        contents.messages());
  }

  /** A view of the sealed batch, with so many bytes before it for the caller to fill. */
  ByteBuffer withPrefix(int prefixBytes) {
    return buffer.slice(start - prefixBytes, prefixBytes + bytes());
  }

  int bytes() {
    return end - start;
  }

  BatchContents contents() {
    return contents;
  }

  private boolean fits(int index, byte @Nullable [] key, byte[] body) {
    return index == 0 || end + format.bytesOf(index, key, body) <= limit;
  }
}
