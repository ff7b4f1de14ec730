package io.mqlab.kafka.tools;

import io.mqlab.kafka.client.ClientErrors;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The official consumer, set up by the user's properties alone. One thread uses it at a time. */
public final class ToolConsumer implements AutoCloseable {
  private static final Duration CLOSE_TIME = Duration.ofSeconds(5);

  private final KafkaConsumer<ByteBuffer, ByteBuffer> client;

  /** Takes a run of records that share a timestamp, and the bytes in their keys and values. */
  @FunctionalInterface
  public interface Handler {
    void read(int records, long bytes, long stampedMs, long nowMs);
  }

  ToolConsumer(Map<String, Object> settings) {
    this.client = ClientErrors.construct(() -> new KafkaConsumer<>(settings));
  }

  /** The listener hears by how many partitions this member's share has grown or shrunk. */
  public void subscribe(String topic, IntConsumer listener) {
    client.subscribe(List.of(topic), new Share(listener));
  }

  public void subscribe(Pattern topics, IntConsumer listener) {
    client.subscribe(topics, new Share(listener));
  }

  /** Hands over what has arrived, and returns the number of records. */
  public int poll(Duration wait, Handler handler) {
    ConsumerRecords<ByteBuffer, ByteBuffer> records;
    try {
      records = client.poll(wait);
    } catch (KafkaException e) {
      throw ClientErrors.failure("the consumer failed", e);
    }
    long nowMs = System.currentTimeMillis();
    for (TopicPartition partition : records.partitions()) {
      deliver(records.records(partition), nowMs, handler);
    }
    return records.count();
  }

  private static void deliver(
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long nowMs, Handler handler) {
    int count = 0;
    long bytes = 0;
    long stampedMs = 0;
    for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
      if (record.timestamp() != stampedMs && count > 0) {
        handler.read(count, bytes, stampedMs, nowMs);
        count = 0;
        bytes = 0;
      }
      stampedMs = record.timestamp();
      count++;
      bytes += Math.max(0L, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    }
    if (count > 0) {
      handler.read(count, bytes, stampedMs, nowMs);
    }
  }

  public Map<String, Object> metrics() {
    return ToolClients.byName(client.metrics());
  }

  /** Commits the position, if the settings say so, and leaves the group. */
  @Override
  public void close() {
    try {
      client.close(CloseOptions.timeout(CLOSE_TIME));
    } catch (KafkaException lastCommitFailed) {
      // The measurement is over, and stands.
    }
  }

  private static final class Share implements ConsumerRebalanceListener {
    private final Set<TopicPartition> held = new HashSet<>();
    private final IntConsumer listener;

    Share(IntConsumer listener) {
      this.listener = listener;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      int before = held.size();
      partitions.forEach(held::remove);
      listener.accept(held.size() - before);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      int before = held.size();
      held.addAll(partitions);
      listener.accept(held.size() - before);
    }
  }
}
