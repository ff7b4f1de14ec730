package io.mqlab.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.broker.Consumer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** How mqlab's messages and end markers look as Kafka records. */
public final class Messages {
  public static final String ENVELOPE_HEADER = "mqlab";

  public static final String MARKER_HEADER = "mqlab-end-marker";
  private static final byte[] EMPTY = {};

  private Messages() {}

  public static void deliver(
      ConsumerRecord<byte[], byte[]> record, int topic, Consumer.Handler handler) {
    Header envelope = record.headers().lastHeader(ENVELOPE_HEADER);
    handler.delivered(
        topic,
        record.partition(),
        record.offset(),
        Objects.requireNonNullElse(record.value(), EMPTY),
        envelope == null ? null : envelope.value());
  }

  /** It has a key because a compacted topic takes nothing without one. */
  public static ProducerRecord<byte[], byte[]> marker(TopicPartition partition, String runName) {
    byte[] name = runName.getBytes(UTF_8);
    ProducerRecord<byte[], byte[]> marker =
        new ProducerRecord<>(partition.topic(), partition.partition(), name, EMPTY);
    marker.headers().add(MARKER_HEADER, name);
    return marker;
  }

  static boolean isMarker(ConsumerRecord<byte[], byte[]> record, String runName) {
    if (record.serializedValueSize() != 0) {
      return false;
    }
    Header header = record.headers().lastHeader(MARKER_HEADER);
    return header != null && Arrays.equals(header.value(), runName.getBytes(UTF_8));
  }
}
