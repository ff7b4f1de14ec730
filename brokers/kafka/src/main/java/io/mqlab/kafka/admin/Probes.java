package io.mqlab.kafka.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Deadline;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.Messages;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidMetadataException;
import org.apache.kafka.common.errors.TimeoutException;

/** The messages that mqlab sends on its own account, and only when a verdict depends on them. */
public record Probes(RunTopics topics) {
  /**
   * Writes a marker to each partition with acks=all, and returns their offsets. End offsets stop at
   * the high watermark, beyond which may lie messages acknowledged with acks=1; a marker cannot be
   * acknowledged until all before it can be read.
   */
  public Optional<Map<TopicPartition, Long>> writeEndMarkers(
      Collection<TopicPartition> partitions, Deadline deadline) {
    ClientSettings clients = topics.clients();
    KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(clients.probeProducer(deadline.remaining(), true));
    try {
      List<Future<RecordMetadata>> sends =
          partitions.stream()
              .map(partition -> producer.send(Messages.marker(partition, clients.runName())))
              .toList();
      Map<TopicPartition, Long> offsets = new HashMap<>();
      for (Future<RecordMetadata> send : sends) {
        RecordMetadata marker = AdminCalls.await(send, deadline.remaining());
        offsets.put(new TopicPartition(marker.topic(), marker.partition()), marker.offset());
      }
      return Optional.of(offsets);
    } catch (KafkaException e) {
      return Optional.empty();
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    ClientSettings clients = topics.clients();
    Map<String, Object> settings = clients.probeProducer(deadline.remaining(), false);
    settings.put("acks", clients.producer().getOrDefault("acks", "all"));
    byte[] key = clients.scenario().load().keys() > 0 ? clients.runName().getBytes(UTF_8) : null;
    KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(settings);
    try {
      AdminCalls.await(
          producer.send(new ProducerRecord<>(topics.names().get(0), key, body)),
          deadline.remaining());
      return Optional.empty();
    } catch (KafkaException e) {
      // Silence, a broken connection or a leader on the move is not an answer.
      boolean unanswered = e instanceof TimeoutException || e instanceof InvalidMetadataException;
      return unanswered ? Optional.empty() : Optional.of(ClientErrors.describe(e));
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
