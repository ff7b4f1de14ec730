package io.mqlab.kafka.tools;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Sends one record at a time, and times it until a consumer has it. */
public final class RoundTripTimer implements AutoCloseable {
  private static final Duration READ_TIME = Duration.ofSeconds(60);
  // Longer than delivery.timeout.ms is by default, so that the client's own error comes first.
  private static final Duration SEND_TIME = Duration.ofMinutes(10);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;

  /** A header to send, whose value may be null. */
  @SuppressWarnings("ArrayRecordComponent") // It only carries the bytes to the client.
  public record Label(String name, byte @Nullable [] value) {}

  /** How a trip ended. */
  public sealed interface Outcome {
    record Returned(long nanos) implements Outcome {}

    record Failed(String why) implements Outcome {}
  }

  RoundTripTimer(Map<String, Object> producing, Map<String, Object> consuming, String topic) {
    this.consumer = ClientErrors.construct(() -> new KafkaConsumer<>(consuming));
    this.producer = ClientErrors.construct(() -> new KafkaProducer<>(producing));
    this.topic = topic;
  }

  /** Places the consumer at the end of every partition. */
  public void prepare() {
    try {
      // A topic that has just been made takes a moment to reach every broker.
      if (!Clock.SYSTEM.after(READ_TIME).await(() -> !consumer.partitionsFor(topic).isEmpty())) {
        throw new CannotRunException("the topic " + topic + " has no partitions.");
      }
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToEnd(partitions);
      partitions.forEach(consumer::position);
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot read " + topic, e);
    }
  }

  public Outcome send(byte[] key, byte[] value, List<Label> labels) {
    List<Header> headers =
        labels.stream().<Header>map(it -> new RecordHeader(it.name(), it.value())).toList();
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, null, key, value, headers);
    try {
      long start = System.nanoTime();
      RecordMetadata written = AdminCalls.await(producer.send(record), SEND_TIME);
      ConsumerRecords<byte[], byte[]> read = awaitRecords();
      long nanos = System.nanoTime() - start;
      if (read.isEmpty()) {
        return new Outcome.Failed(
            "it was acknowledged, and not delivered in " + Words.seconds(READ_TIME.toMillis()));
      }
      ConsumerRecord<byte[], byte[]> first = read.iterator().next();
      if (read.count() > 1
          || first.partition() != written.partition()
          || first.offset() != written.offset()) {
        return new Outcome.Failed("another record came. Use a topic that nothing else writes to");
      }
      return isIntact(first, record)
          ? new Outcome.Returned(nanos)
          : new Outcome.Failed("it came back with another key, value or headers");
    } catch (KafkaException | IllegalStateException e) {
      return new Outcome.Failed(ClientErrors.describe(e));
    }
  }

  /** A poll also ends, with no records, when it has passed over a transaction's marker. */
  private ConsumerRecords<byte[], byte[]> awaitRecords() {
    Deadline deadline = Clock.SYSTEM.after(READ_TIME);
    ConsumerRecords<byte[], byte[]> read;
    do {
      read = consumer.poll(deadline.remaining());
    } while (read.isEmpty() && !deadline.passed());
    return read;
  }

  /** An interceptor may have added headers, but does so to the record that was sent too. */
  private static boolean isIntact(
      ConsumerRecord<byte[], byte[]> read, ProducerRecord<byte[], byte[]> sent) {
    return Arrays.equals(read.key(), sent.key())
        && Arrays.equals(read.value(), sent.value())
        && List.of(read.headers().toArray()).containsAll(List.of(sent.headers().toArray()));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
