package io.mqlab.kafka.wire;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.BatchProducer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One producer's batches, within its {@code buffer.memory}. */
final class BatchPool {
  // Kafka compresses each batch apart, and no body repeats within one. But a file system may
  // compress across batches, so a run goes through this much before it sends any body again.
  private static final int DISTINCT_BYTES = 4 << 20;
  private static final int LARGEST_BATCH_BYTES = 1 << 30;

  private final Queue<BatchBuffer> free = new ArrayDeque<>();
  private final BatchProducer.Messages messages;
  private final RecordFormat format;
  private final int headroom;
  private final int batchBytes;
  private final int capacity;
  private long unmade;

  BatchPool(
      WireSettings settings, SendLoop.Job job, BatchProducer.Messages messages, int headroom) {
    this.messages = messages;
    this.format = new RecordFormat(messages.producer(), messages, job.envelopeHeader());
    this.headroom = headroom;
    this.batchBytes = settings.batchBytes();
    this.capacity = BatchBuffer.capacity(format, batchBytes);
    refuseAbove("the wire client's limit", LARGEST_BATCH_BYTES, capacity);
    refuseAbove("producer.max.request.size", settings.requestBytes(), capacity);
    refuseAbove("producer.buffer.memory", settings.bufferBytes(), capacity);
    // The official client would split such a batch, and try again.
    String accepted = job.topicSettings().get("topic.max.message.bytes");
    if (accepted != null) {
      refuseAbove("topic.max.message.bytes", Long.parseLong(accepted), capacity);
    }
    long share = SendLoop.mostBufferBytes(job.producers());
    refuseAbove(
        "each producer's share of Java's memory (-Xmx in MQLAB_JAVA_OPTS)", share, capacity);
    unmade =
        Math.min(settings.bufferBytes() / capacity, Math.max(1, share / (capacity + headroom)));
    long distinct = messages.interchangeable() ? DISTINCT_BYTES / job.producers() : 0;
    for (long made = 0; made <= distinct && unmade > 0; made += capacity + headroom) {
      free.add(make());
    }
  }

  /** About how many messages a batch holds. */
  int messagesPerBatch() {
    return Math.max(1, capacity / format.longest());
  }

  /** The batch that has been free the longest, or null if the memory is all in use. */
  @Nullable BatchBuffer take() {
    return free.isEmpty() && unmade > 0 ? make() : free.poll();
  }

  void give(BatchBuffer batch) {
    free.add(batch);
  }

  private BatchBuffer make() {
    unmade--;
    BatchBuffer batch = new BatchBuffer(format, headroom, batchBytes);
    if (messages.interchangeable()) {
      batch.encodeOnce(messages::nextBody);
    }
    return batch;
  }

  private void refuseAbove(String name, long limit, int bytes) {
    if (bytes > limit) {
      String what = bytes == batchBytes ? "producer.batch.size is" : "a batch of one message takes";
      throw new BadInputException(
          "%s %s, which is more than %s, %s."
              .formatted(what, Words.count(bytes, "byte"), name, Words.count(limit)));
    }
  }
}
