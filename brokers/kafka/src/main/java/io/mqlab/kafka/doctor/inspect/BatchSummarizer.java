package io.mqlab.kafka.doctor.inspect;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.CloseableIterator;

/** Sums up fetched batches. Bodies go no further than this. */
final class BatchSummarizer {
  static final int MOST_MESSAGES = 1000;

  /** Compressed batches can unpack to far more than was fetched. */
  private static final long MOST_UNPACKED_BYTES = 8 << 20;

  private BatchSummarizer() {}

  static PartitionSample summarize(
      FetchResponseData.PartitionData data, long from, boolean showKeys) {
    Map<KeyHashes, Integer> keys = new HashMap<>();
    Map<String, Long> bytesByCodec = new HashMap<>();
    int keyless = 0;
    int seen = 0;
    int batches = 0;
    int largest = 0;
    long messages = 0;
    long lz4 = 0;
    long unpacked = 0;
    for (var batch : batches(data).batches()) {
      if (batch.isControlBatch() || batch.countOrNull() == null) {
        continue;
      }
      batches++;
      messages += batch.countOrNull();
      largest = Math.max(largest, batch.sizeInBytes());
      bytesByCodec.merge(batch.compressionType().name, (long) batch.sizeInBytes(), Long::sum);
      lz4 += batch.isCompressed() ? 0 : lz4Bytes(batch);
      try (CloseableIterator<Record> records = batch.streamingIterator(BufferSupplier.NO_CACHING)) {
        while (seen < MOST_MESSAGES && unpacked < MOST_UNPACKED_BYTES && records.hasNext()) {
          Record message = records.next();
          unpacked += message.sizeInBytes();
          if (message.offset() >= from) {
            seen++;
            if (message.hasKey()) {
              keys.merge(KeyHashes.of(Utils.toArray(message.key()), showKeys), 1, Integer::sum);
            } else {
              keyless++;
            }
          }
        }
      }
    }
    return new PartitionSample(
        keys, keyless, new PartitionSample.Batches(batches, messages, largest, bytesByCodec, lz4));
  }

  /**
   * Counts what a consumer would be given, by the batches' headers.
   *
   * @param data fetched with read_committed, which names the aborted transactions
   */
  static GroupSnapshot.Unread unread(
      FetchResponseData.PartitionData data, long from, long end, long nowMs) {
    List<FetchResponseData.AbortedTransaction> aborts =
        new ArrayList<>(Objects.requireNonNullElse(data.abortedTransactions(), List.of()));
    long messages = 0;
    long reached = from;
    double age = 0;
    for (RecordBatch batch : batches(data).batches()) {
      if (batch.baseOffset() >= end) {
        reached = end;
        break;
      }
      reached = batch.nextOffset();
      Predicate<FetchResponseData.AbortedTransaction> covers =
          it -> it.producerId() == batch.producerId() && it.firstOffset() <= batch.lastOffset();
      if (batch.isControlBatch()) {
        aborts.removeIf(covers);
      } else if (!batch.isTransactional() || aborts.stream().noneMatch(covers)) {
        long count =
            Math.min(
                Objects.requireNonNullElse(batch.countOrNull(), 1),
                batch.nextOffset() - Math.max(from, batch.baseOffset()));
        if (messages == 0 && count > 0 && batch.maxTimestamp() > 0) {
          age = (double) (nowMs - batch.maxTimestamp()) / 1000;
        }
        messages += Math.max(0, count);
      }
    }
    return reached >= end
        ? new GroupSnapshot.Unread(messages, 0, true, age)
        : new GroupSnapshot.Unread(
            Math.round(
                (double) messages * (double) (end - from) / (double) Math.max(1, reached - from)),
            0,
            false,
            age);
  }

  private static MemoryRecords batches(FetchResponseData.PartitionData data) {
    return (MemoryRecords) FetchResponse.recordsOrFail(data);
  }

  private static int lz4Bytes(RecordBatch batch) {
    ByteBuffer plain = ByteBuffer.allocate(batch.sizeInBytes());
    batch.writeTo(plain);
    ByteBufferOutputStream packed = new ByteBufferOutputStream(batch.sizeInBytes());
    try (OutputStream out = Compression.lz4().build().wrapForOutput(packed, batch.magic())) {
      out.write(plain.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.position();
  }
}
