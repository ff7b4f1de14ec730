package io.mqlab.cli.kafkatools;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Reads and writes the shared broker's topics with the official clients. */
final class Logs {
  private Logs() {}

  /** The committed records of a topic's first partition. */
  static List<ConsumerRecord<String, String>> read(String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", TestKafka.shared().address(),
            "isolation.level", "read_committed",
            "fetch.max.wait.ms", "10");
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      boolean atEnd =
          Clock.SYSTEM
              .after(Duration.ofSeconds(60))
              .await(
                  () -> {
                    consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                    return consumer.position(partition)
                        >= consumer.endOffsets(List.of(partition)).get(partition);
                  });
      assertThat(atEnd).isTrue();
      return records;
    }
  }

  static List<String> contents(String topic) {
    return read(topic).stream()
        .map(it -> it.key() + "|" + it.value() + "|" + List.of(it.headers().toArray()))
        .toList();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for them.
  static void write(int count, IntFunction<ProducerRecord<String, String>> records) {
    Map<String, Object> settings = Map.of("bootstrap.servers", TestKafka.shared().address());
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int number = 0; number < count; number++) {
        producer.send(records.apply(number));
      }
    }
  }
}
