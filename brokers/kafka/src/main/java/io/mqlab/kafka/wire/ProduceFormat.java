package io.mqlab.kafka.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * Produce requests and responses. They are written by hand, around batches that stay where they
 * are, in version 7: every broker from Kafka 2.1 on takes it, and its fields have fixed sizes.
 */
final class ProduceFormat {
  static final short VERSION = 7;

  private static final Comparator<PendingBatch> BY_PARTITION =
      Comparator.<PendingBatch>comparingInt(it -> it.queue.topic())
          .thenComparingInt(it -> it.queue.partition());
  private static final int PARTITION_BYTES = 2 * Integer.BYTES;

  private final byte[] clientId;
  private final short acks;
  private final int timeoutMs;
  private final byte[][] topics;
  private final Map<ByteBuffer, Integer> topicIndexes;
  private final int requestBytes;

  /** The batches of one request, at most one for each partition, and what became of each. */
  static final class Request {
    final int correlationId;
    final PendingBatch[] batches;
    final short[] errors;
    final long[] offsets;

    long deadlineNanos;

    Request(int correlationId, List<PendingBatch> batches) {
      this.correlationId = correlationId;
      this.batches = batches.toArray(new PendingBatch[batches.size()]);
      Arrays.sort(this.batches, BY_PARTITION);
      this.errors = new short[batches.size()];
      this.offsets = new long[batches.size()];
    }
  }

  ProduceFormat(WireSettings settings, List<String> topicNames) {
    this(
        settings.clientId(),
        settings.acks(),
        (int) (settings.requestNanos() / 1_000_000),
        topicNames.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new),
        new HashMap<>());
    for (int topic = 0; topic < topics.length; topic++) {
      topicIndexes.put(ByteBuffer.wrap(topics[topic]), topic);
    }
  }

  private ProduceFormat(
      String clientId,
      short acks,
      int timeoutMs,
      byte[][] topics,
      Map<ByteBuffer, Integer> topicIndexes) {
    this.clientId = clientId.getBytes(UTF_8);
    this.acks = acks;
    this.timeoutMs = timeoutMs;
    this.topics = topics;
    this.topicIndexes = topicIndexes;
    this.requestBytes = 4 * Integer.BYTES + 5 * Short.BYTES + this.clientId.length;
  }

  ProduceFormat withClientId(String id) {
    return new ProduceFormat(id, acks, timeoutMs, topics, topicIndexes);
  }

  /** The most that is ever written in front of a batch. */
  int headroom() {
    int longest = Arrays.stream(topics).mapToInt(name -> name.length).max().orElseThrow();
    return requestBytes + topicBytes(longest) + PARTITION_BYTES;
  }

  /** Adds the request to the list, in one piece for each batch. */
  void write(Request request, List<ByteBuffer> pieces) {
    PendingBatch[] batches = request.batches;
    int first = pieces.size();
    int size = -Integer.BYTES;
    int topicCount = 0;
    for (int from = 0, to; from < batches.length; from = to) {
      int topic = batches[from].queue.topic();
      to = from + 1;
      while (to < batches.length && batches[to].queue.topic() == topic) {
        to++;
      }
      topicCount++;
      for (int i = from; i < to; i++) {
        BatchBuffer batch = batches[i].buffer;
        int skipped = i == 0 ? requestBytes : 0;
        int naming = i == from ? topicBytes(topics[topic].length) : 0;
        ByteBuffer piece = batch.withPrefix(skipped + naming + PARTITION_BYTES).position(skipped);
        if (i == from) {
          piece.putShort((short) topics[topic].length).put(topics[topic]).putInt(to - from);
        }
        piece.putInt(batches[i].queue.partition()).putInt(batch.bytes());
        pieces.add(piece.rewind());
        size += piece.remaining();
      }
    }
    pieces
        .get(first)
        .putInt(size)
        .putShort(ApiKeys.PRODUCE.id)
        .putShort(VERSION)
        .putInt(request.correlationId)
        .putShort((short) clientId.length)
        .put(clientId)
        .putShort((short) -1) // No transactional id.
        .putShort(acks)
        .putInt(timeoutMs)
        .putInt(topicCount)
        .rewind();
  }

  /**
   * Fills in the request's errors and offsets, and returns for how many milliseconds the broker
   * wants no more.
   *
   * @throws IOException unless the response answers this request's partitions, each once
   */
  int read(ByteBuffer response, Request request) throws IOException {
    try {
      expect(response.getInt() == request.correlationId);
      boolean[] answered = new boolean[request.batches.length];
      int unanswered = answered.length;
      for (int topicsLeft = response.getInt(); topicsLeft > 0; topicsLeft--) {
        int topic = readTopic(response);
        for (int left = response.getInt(); left > 0; left--, unanswered--) {
          int index = indexOf(request.batches, topic, response.getInt());
          expect(index >= 0 && !answered[index]);
          answered[index] = true;
          request.errors[index] = response.getShort();
          request.offsets[index] = response.getLong();
          response.position(response.position() + 2 * Long.BYTES); // Append time and log start.
        }
      }
      expect(unanswered == 0);
      return response.getInt();
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new IOException("the response is cut short", e);
    }
  }

  private int readTopic(ByteBuffer response) {
    int length = response.getShort();
    ByteBuffer name = response.slice(response.position(), length);
    response.position(response.position() + length);
    return topicIndexes.getOrDefault(name, -1);
  }

  private static int indexOf(PendingBatch[] sorted, int topic, int partition) {
    int low = 0;
    int high = sorted.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      PartitionQueue queue = sorted[middle].queue;
      if (queue.topic() < topic || (queue.topic() == topic && queue.partition() < partition)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return sorted[low].queue.topic() == topic && sorted[low].queue.partition() == partition
        ? low
        : -1;
  }

  private static int topicBytes(int nameBytes) {
    return Short.BYTES + nameBytes + Integer.BYTES;
  }

  private static void expect(boolean condition) throws IOException {
    if (!condition) {
      throw new IOException("the response does not match the request");
    }
  }
}
