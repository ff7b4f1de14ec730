package io.mqlab.kafka.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import io.mqlab.kafka.client.Messages;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * The run's part of its topics, as a log.
 *
 * @param firstOffsets where that part begins. All of a partition that was added later is the run's
 */
public record TopicLog(
    ClientSettings clients, RunTopics topics, Map<TopicPartition, Long> firstOffsets)
    implements Log {

  @Override
  public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
    Optional<Map<TopicPartition, Long>> ends;
    do {
      ends = topics.offsets(OffsetSpec.latest(), Clock.SYSTEM.after(Duration.ofSeconds(5)));
    } while (ends.isEmpty() && !giveUp.getAsBoolean());
    if (ends.isEmpty()) {
      return false;
    }
    Map<TopicPartition, Long> unfinished = new HashMap<>(ends.get());
    KafkaConsumer<byte[], byte[]> reader = new KafkaConsumer<>(clients.lastReader());
    try {
      reader.assign(unfinished.keySet());
      unfinished.keySet().forEach(it -> reader.seek(it, firstOffsets.getOrDefault(it, 0L)));
      while (!unfinished.isEmpty() && !giveUp.getAsBoolean()) {
        for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
          Messages.deliver(record, topics.indexOf(record.topic()), handler);
        }
        unfinished.entrySet().removeIf(end -> position(reader, end.getKey()) >= end.getValue());
      }
      return unfinished.isEmpty();
    } catch (KafkaException e) {
      return false;
    } finally {
      reader.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  @Override
  public Optional<Map<Partition, Long>> startOffsets(Deadline deadline) {
    return topics
        .offsets(OffsetSpec.earliest(), deadline)
        .map(
            starts ->
                starts.entrySet().stream()
                    .filter(
                        start -> start.getValue() > firstOffsets.getOrDefault(start.getKey(), 0L))
                    .collect(
                        Collectors.toMap(start -> numbered(start.getKey()), Map.Entry::getValue)));
  }

  @Override
  public Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
    Optional<Map<TopicPartition, Long>> starts = topics.offsets(OffsetSpec.earliest(), deadline);
    return starts
        .flatMap(all -> topics.offsets(all.keySet(), OffsetSpec.latest(), deadline))
        .map(
            ends ->
                ends.entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            end -> numbered(end.getKey()),
                            end ->
                                new Bounds(
                                    starts.get().getOrDefault(end.getKey(), 0L), end.getValue()))));
  }

  @Override
  public Optional<Retention> retention() {
    return Optional.of(new Retention(limit("topic.retention.ms"), limit("topic.retention.bytes")))
        .filter(
            any -> topics.settings().getOrDefault("topic.cleanup.policy", "").contains("delete"));
  }

  private long limit(String setting) {
    long value = NumberUtils.toLong(topics.settings().get(setting), -1);
    return value < 0 ? Long.MAX_VALUE : value;
  }

  /** Once retention has deleted some, what is left would flatter. */
  @Override
  public OptionalLong storedBytes(Deadline deadline) {
    OptionalLong bytes = topics.storedBytes(deadline);
    return startOffsets(deadline).filter(Map::isEmpty).isPresent() ? bytes : OptionalLong.empty();
  }

  /** A topic whose policy mqlab may not see could be compacted. */
  @Override
  public boolean compacted() {
    return clients.scenario().load().keys() > 0
        && topics.settings().getOrDefault("topic.cleanup.policy", "compact").contains("compact");
  }

  private Partition numbered(TopicPartition partition) {
    return new Partition(topics.indexOf(partition.topic()), partition.partition());
  }

  private static long position(KafkaConsumer<byte[], byte[]> reader, TopicPartition partition) {
    try {
      return reader.position(partition, Duration.ZERO);
    } catch (TimeoutException notKnownYet) {
      return -1;
    }
  }
}
