package example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.junit.MqlabCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailoverIT {
  private static final String TOPIC = "orders";

  @RegisterExtension static MqlabCluster kafka = MqlabCluster.of("kafka").topics(TOPIC);

  private final List<String> acknowledged = new ArrayList<>();

  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void noAcknowledgedOrderIsLostWhenTheLeaderDies() throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", kafka.bootstrap(), "acks", "all");
    try (Producer<String, String> producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      send(producer, 50);

      // In another thread, so that the kill comes in the middle of the sends.
      CompletableFuture<String> kill = CompletableFuture.supplyAsync(() -> kafka.killLeader(TOPIC));
      while (!kill.isDone()) {
        send(producer, 1);
      }
      kill.join();

      // These wait until another node has taken over.
      send(producer, 50);
    }

    // The old leader is still down, so these come from a node that was a follower.
    assertThat(readAll()).containsExactlyElementsOf(acknowledged);
  }

  private void send(Producer<String, String> producer, int count)
      throws ExecutionException, InterruptedException {
    for (int i = 0; i < count; i++) {
      String order = "order-" + acknowledged.size();
      producer.send(new ProducerRecord<>(TOPIC, order)).get();
      acknowledged.add(order);
    }
  }

  private static List<String> readAll() {
    Map<String, Object> config = Map.of("bootstrap.servers", kafka.bootstrap());
    try (Consumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      TopicPartition partition = new TopicPartition(TOPIC, 0);
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<String> read = new ArrayList<>();
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> read.add(record.value()));
      }
      return read;
    }
  }
}
