package io.mqlab.kafka.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.record.internal.DefaultRecordBatch.RECORD_BATCH_OVERHEAD;

import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Deliveries;
import io.mqlab.kafka.client.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/** Reads record batches of Kafka's format 2 where they lie, with no object for a record. */
final class FetchedRecords {
  // The fields of a batch's header.
  private static final int LENGTH = 8;
  private static final int EPOCH = 12;
  private static final int MAGIC = 16;
  private static final int CRC = 17;
  private static final int ATTRIBUTES = 21;
  private static final int LAST_DELTA = 23;
  private static final int COUNT = 57;
  private static final int CODEC_BITS = 7;
  private static final int CONTROL_BIT = 0x20;
  private static final int LARGEST_UNPACKED_BYTES = 1 << 30;
  private static final ByteBuffer ENVELOPE = ascii(Messages.ENVELOPE_HEADER);
  private static final ByteBuffer MARKER = ascii(Messages.MARKER_HEADER);

  private final CRC32C crc = new CRC32C();
  private final Deliveries deliveries = new Deliveries();
  private final BufferSupplier codecBuffers = BufferSupplier.create();
  private final ByteBuffer runName;
  private byte[] unpacked = new byte[0];
  // The records that are being read, and the place in them.
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int at;
  private boolean marked;

  FetchedRecords(String runName) {
    this.runName = ascii(runName);
  }

  /**
   * Hands over the records from the position on, and moves it. A broker may cut the last batch
   * short.
   *
   * @return whether one of them was the run's end marker
   * @throws CorruptRecordException at a damaged batch
   */
  boolean read(ByteBuffer batches, LogPosition position, Consumer.Handler handler) {
    marked = false;
    for (int start = batches.position(); batches.limit() - start > MAGIC; ) {
      if (batches.get(start + MAGIC) != 2) {
        throw new CorruptRecordException(
            "a batch is not of format 2, which is all that the wire client reads");
      }
      long size = batches.getInt(start + LENGTH) + (long) EPOCH;
      expect(size >= RECORD_BATCH_OVERHEAD);
      if (size > batches.limit() - start) {
        break;
      }
      readBatch(batches.slice(start, (int) size), position, handler);
      start += (int) size;
    }
    return marked;
  }

  private void readBatch(ByteBuffer batch, LogPosition position, Consumer.Handler handler) {
    crc.reset();
    crc.update(batch.position(ATTRIBUTES));
    if ((int) crc.getValue() != batch.getInt(CRC)) {
      throw new CorruptRecordException("a batch does not match its checksum");
    }
    long base = batch.getLong(0);
    // Compaction may have taken the last records, and the batch still ends where it did.
    long end = base + batch.getInt(LAST_DELTA) + 1;
    if (end <= position.offset) {
      return;
    }
    position.entered(batch.getInt(EPOCH));
    short attributes = batch.getShort(ATTRIBUTES);
    if ((attributes & CONTROL_BIT) == 0) {
      batch.position(RECORD_BATCH_OVERHEAD);
      bytes = (attributes & CODEC_BITS) == 0 ? batch : unpack(batch, attributes & CODEC_BITS);
      at = bytes.position();
      for (int left = batch.getInt(COUNT); left > 0; left -= Deliveries.ROOM) {
        deliveries.begin(position.topic, position.partition.partition(), bytes);
        readRecords(Math.min(left, Deliveries.ROOM), base, position.offset);
        handler.delivered(deliveries);
      }
      expect(at == bytes.limit());
    }
    position.offset = end;
  }

  private void readRecords(int count, long base, long from) {
    try {
      for (int record = 0; record < count; record++) {
        int end = varint() + at;
        at++; // Attributes.
        while (bytes.get(at++) < 0) {
          // The timestamp.
        }
        long offset = base + varint();
        field();
        int bodyLength = field();
        int bodyAt = at - Math.max(0, bodyLength);
        int headerAt = 0;
        int headerLength = -1;
        boolean marker = false;
        for (int headers = varint(); headers > 0; headers--) {
          int nameLength = field();
          int nameAt = at - nameLength;
          int length = field();
          if (holds(nameAt, nameLength, ENVELOPE)) {
            headerAt = at - length;
            headerLength = length;
          } else if (bodyLength == 0 && holds(nameAt, nameLength, MARKER)) {
            marker = holds(at - length, length, runName);
          }
        }
        expect(at == end);
        if (offset >= from) {
          marked |= marker;
          deliveries.add(offset, bodyAt, Math.max(0, bodyLength), headerAt, headerLength);
        }
      }
    } catch (IndexOutOfBoundsException e) {
      throw new CorruptRecordException("a batch has fewer records than it says", e);
    }
  }

  /** Passes over a field, and returns its length, which is -1 for null. */
  private int field() {
    int length = varint();
    expect(length >= -1 && length <= bytes.limit() - at);
    at += Math.max(0, length);
    return length;
  }

  private int varint() {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get(at++);
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
      expect(shift < 28);
    }
  }

  private boolean holds(int from, int length, ByteBuffer text) {
    boolean same = length == text.limit();
    for (int step = 0; same && step < length; step++) {
      same = bytes.get(from + step) == text.get(step);
    }
    return same;
  }

  private ByteBuffer unpack(ByteBuffer records, int codec) {
    try (InputStream in =
        Compression.of(CompressionType.forId(codec))
            .build()
            .wrapForInput(records.slice(), (byte) 2, codecBuffers)) {
      int length = in.readNBytes(unpacked, 0, unpacked.length);
      while (length == unpacked.length) {
        expect(length < LARGEST_UNPACKED_BYTES);
        unpacked = Arrays.copyOf(unpacked, Math.max(1 << 16, 2 * length));
        length += in.readNBytes(unpacked, length, unpacked.length - length);
      }
      return ByteBuffer.wrap(unpacked, 0, length);
    } catch (IOException | KafkaException | IllegalArgumentException e) {
      throw new CorruptRecordException("a batch cannot be unpacked", e);
    }
  }

  private static void expect(boolean sound) {
    if (!sound) {
      throw new CorruptRecordException("a batch is malformed");
    }
  }

  private static ByteBuffer ascii(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
