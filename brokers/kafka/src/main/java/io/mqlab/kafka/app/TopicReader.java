package io.mqlab.kafka.app;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads topics as committed, in no group. */
final class TopicReader implements AppSession.Reader {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  // An application may add partitions, as Spring's does at its start.
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

  private final GroupPositions cluster;
  private final List<String> topics;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private Deadline nextLook = Clock.SYSTEM.after(Duration.ZERO);

  TopicReader(ClientSettings clients, GroupPositions cluster, List<String> topics) {
    Map<String, Object> settings = clients.lastReader();
    settings.put("isolation.level", "read_committed");
    settings.put("metadata.max.age.ms", BETWEEN_LOOKS.toMillis());
    this.cluster = cluster;
    this.topics = topics;
    this.consumer = new KafkaConsumer<>(settings);
  }

  @Override
  public void poll(Duration wait, AppSession.Handler handler) {
    try {
      if (nextLook.passed() || consumer.assignment().isEmpty()) {
        nextLook = Clock.SYSTEM.after(BETWEEN_LOOKS);
        assign(
            topics.stream()
                .flatMap(topic -> consumer.partitionsFor(topic, BETWEEN_LOOKS).stream())
                .map(it -> new TopicPartition(it.topic(), it.partition())));
      }
      if (!consumer.assignment().isEmpty()) {
        consumer.poll(wait).forEach(record -> hand(record, handler));
        return;
      }
    } catch (KafkaException inAFault) {
      // The next poll tries again.
    }
    Clock.SYSTEM.after(wait).sleep();
  }

  /** The end is the high watermark, so a transaction that is still open keeps it out of reach. */
  @Override
  public boolean readToEnd(AppSession.Handler handler, BooleanSupplier giveUp) {
    Optional<Map<TopicPartition, Long>> ends = Optional.empty();
    while (!giveUp.getAsBoolean()) {
      ends = ends.or(() -> cluster.ends(topics));
      ends.ifPresent(all -> assign(all.keySet().stream()));
      poll(POLL_TIME, handler);
      if (ends.filter(all -> all.entrySet().stream().allMatch(this::reached)).isPresent()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void assign(Stream<TopicPartition> more) {
    List<TopicPartition> all =
        Stream.concat(consumer.assignment().stream(), more).distinct().toList();
    if (all.size() > consumer.assignment().size()) {
      consumer.assign(all);
    }
  }

  private boolean reached(Map.Entry<TopicPartition, Long> end) {
    try {
      return consumer.position(end.getKey(), Duration.ZERO) >= end.getValue();
    } catch (TimeoutException notKnownYet) {
      return false;
    }
  }

  private static void hand(ConsumerRecord<byte[], byte[]> record, AppSession.Handler handler) {
    List<byte[]> parts = new ArrayList<>();
    Stream.ofNullable(record.value()).forEach(parts::add);
    Stream.ofNullable(record.key()).forEach(parts::add);
    record.headers().forEach(header -> Stream.ofNullable(header.value()).forEach(parts::add));
    handler.found(record.topic(), record.partition(), record.offset(), parts);
  }
}
