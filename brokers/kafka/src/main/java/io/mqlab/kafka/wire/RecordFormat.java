package io.mqlab.kafka.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.utils.internals.ByteUtils.sizeOfVarint;
import static org.apache.kafka.common.utils.internals.ByteUtils.writeVarint;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One producer's messages as records of Kafka's format 2. All records of a batch share its
 * timestamp, since a difference takes a varying number of bytes and so could not be patched.
 */
final class RecordFormat {
  private static final int NO_KEY = -1;

  private final int producer;
  private final long runId;
  private final boolean inBody;
  private final byte[] headerName;
  private final int headersBytes;
  private final int longest;

  RecordFormat(int producer, BatchProducer.Messages messages, String headerName) {
    this.producer = producer;
    this.runId = messages.runId();
    this.inBody = messages.holdEnvelope();
    this.headerName = headerName.getBytes(UTF_8);
    this.headersBytes = 1 + (inBody ? 0 : field(this.headerName.length) + field(Envelope.BYTES));
    this.longest = field(contentBytes(0, messages.longestKey(), messages.longestBody()));
  }

  /** The most bytes that the first record of a batch can take. */
  int longest() {
    return longest;
  }

  int bytesOf(int index, byte @Nullable [] key, byte[] body) {
    return field(contentBytes(index, key == null ? NO_KEY : key.length, body.length));
  }

  /** Writes a batch's record with this index, and returns where its envelope is. */
  int write(
      ByteBuffer out, int index, byte @Nullable [] key, byte[] body, long sequence, long dueNanos) {
    int keyBytes = key == null ? NO_KEY : key.length;
    writeVarint(contentBytes(index, keyBytes, body.length), out);
    out.putShort((short) 0); // No attributes, and no difference in time.
    writeVarint(index, out);
    writeVarint(keyBytes, out);
    if (key != null) {
      out.put(key);
    }
    writeVarint(body.length, out);
    Envelope envelope = new Envelope(producer, sequence, dueNanos / 1000);
    if (inBody) {
      int at = out.position();
      envelope.sealInto(runId, body);
      writeVarint(0, out.put(body));
      return at;
    }
    writeVarint(1, out.put(body));
    writeVarint(headerName.length, out);
    writeVarint(Envelope.BYTES, out.put(headerName));
    return out.put(envelope.headerFor(runId, body)).position() - Envelope.BYTES;
  }

  private int contentBytes(int index, int keyBytes, int bodyBytes) {
    return Short.BYTES + sizeOfVarint(index) + field(keyBytes) + field(bodyBytes) + headersBytes;
  }

  private static int field(int bytes) {
    return sizeOfVarint(bytes) + Math.max(0, bytes);
  }
}
