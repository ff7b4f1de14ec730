package io.mqlab.api.broker;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What every message carries: the run's id, its producer, its sequence number, its scheduled time
 * and a checksum. These lead the body, or go in a header where the body must stay as given or is
 * too small.
 *
 * @param scheduledMicros when the message was due to be sent, on the run's clock
 */
public record Envelope(int producer, long sequence, long scheduledMicros) {
  public static final int BYTES = 32;

  // The checksum is a CRC of all that follows it, mixed with the two fields before it. So a body
  // takes one pass, and those two can be changed without another.
  private static final int RUN_ID = 0;
  private static final int SEQUENCE = 8;
  private static final int SCHEDULED = 16;
  private static final int CHECKSUM = 24;
  private static final int PRODUCER = 28;

  // Unlike a buffer's own methods, these are inlined by the quick compiler too.
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  /** Writes the envelope over the start of the body. */
  public void sealInto(long runId, byte[] body) {
    write(runId, body).putInt(CHECKSUM, crc(body, null) ^ mix(sequence, scheduledMicros));
  }

  /** The envelope as a header for this body. */
  public byte[] headerFor(long runId, byte[] body) {
    byte[] header = new byte[BYTES];
    write(runId, header).putInt(CHECKSUM, crc(header, body) ^ mix(sequence, scheduledMicros));
    return header;
  }

  /** The part of the checksum at this index that {@link #restamp} leaves as it is. */
  public static int crcAt(ByteBuffer bytes, int at) {
    return bytes.getInt(at + CHECKSUM)
        ^ mix(bytes.getLong(at + SEQUENCE), bytes.getLong(at + SCHEDULED));
  }

  /** Makes the envelope at this index that of another message with the same producer and body. */
  public static void restamp(
      ByteBuffer bytes, int at, int crc, long sequence, long scheduledMicros) {
    LONGS.set(bytes, at + SEQUENCE, sequence);
    LONGS.set(bytes, at + SCHEDULED, scheduledMicros);
    INTS.set(bytes, at + CHECKSUM, crc ^ mix(sequence, scheduledMicros));
  }

  public static boolean belongsTo(long runId, byte[] body, byte @Nullable [] header) {
    byte[] fields = header == null ? body : header;
    return fields.length >= BYTES && ByteBuffer.wrap(fields).getLong(RUN_ID) == runId;
  }

  /** The envelope of one of this run's messages, or null if the message is corrupted. */
  public static @Nullable Envelope open(byte[] body, byte @Nullable [] header) {
    ByteBuffer fields = ByteBuffer.wrap(header == null ? body : header);
    long sequence = fields.getLong(SEQUENCE);
    long scheduledMicros = fields.getLong(SCHEDULED);
    int crc = header == null ? crc(body, null) : crc(header, body);
    return fields.getInt(CHECKSUM) != (crc ^ mix(sequence, scheduledMicros))
        ? null
        : new Envelope(fields.getInt(PRODUCER), sequence, scheduledMicros);
  }

  /**
   * Opens envelopes where they lie, as {@link #belongsTo} and {@link #open} do, and makes no
   * object.
   */
  public static final class Reader {
    private final CRC32C crc = new CRC32C();
    private final long runId;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    // The checksum moves this one's position.
    private ByteBuffer window = bytes;
    private int at;

    public Reader(long runId) {
      this.runId = runId;
    }

    public void begin(Deliveries all) {
      bytes = all.bytes();
      window = bytes.duplicate();
    }

    /** Turns to that message, and says whether it is one of this run's. */
    public boolean belongs(Deliveries all, int message) {
      boolean inBody = all.headerLength(message) < 0;
      at = inBody ? all.bodyAt(message) : all.headerAt(message);
      return (inBody ? all.bodyLength(message) : all.headerLength(message)) >= BYTES
          && bytes.getLong(at + RUN_ID) == runId;
    }

    /** Of the message that it has turned to. */
    public boolean intact(Deliveries all, int message) {
      crc.reset();
      int body = all.bodyAt(message);
      int header = all.headerLength(message);
      if (header >= 0) {
        crc.update(window.limit(at + header).position(at + PRODUCER));
      }
      crc.update(
          window.limit(body + all.bodyLength(message)).position(header < 0 ? at + PRODUCER : body));
      return bytes.getInt(at + CHECKSUM)
          == ((int) crc.getValue() ^ mix(sequence(), scheduledMicros()));
    }

    public int producer() {
      return bytes.getInt(at + PRODUCER);
    }

    public long sequence() {
      return bytes.getLong(at + SEQUENCE);
    }

    public long scheduledMicros() {
      return bytes.getLong(at + SCHEDULED);
    }
  }

  private ByteBuffer write(long runId, byte[] fields) {
    return ByteBuffer.wrap(fields)
        .putLong(RUN_ID, runId)
        .putInt(PRODUCER, producer)
        .putLong(SEQUENCE, sequence)
        .putLong(SCHEDULED, scheduledMicros);
  }

  private static int crc(byte[] fields, byte @Nullable [] separateBody) {
    CRC32C crc = new CRC32C();
    crc.update(fields, PRODUCER, fields.length - PRODUCER);
    if (separateBody != null) {
      crc.update(separateBody, 0, separateBody.length);
    }
    return (int) crc.getValue();
  }

  /** A hash in which every bit of either number counts. */
  private static int mix(long sequence, long scheduledMicros) {
    long bits = sequence * 0x9E3779B97F4A7C15L + scheduledMicros;
    return (int) (((bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32);
  }
}
