package io.mqlab.kafka.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import io.mqlab.kafka.client.Messages;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** The run's part of its topics, as a log. */
public record TopicLog(RunTopics topics) implements Log {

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
    KafkaConsumer<byte[], byte[]> reader = new KafkaConsumer<>(topics.clients().lastReader());
    try {
      reader.assign(unfinished.keySet());
      unfinished.keySet().forEach(it -> reader.seek(it, topics.firstOffset(it)));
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
    Optional<Map<TopicPartition, Long>> starts = topics.offsets(OffsetSpec.earliest(), deadline);
    starts.ifPresent(
        all -> all.entrySet().removeIf(it -> it.getValue() <= topics.firstOffset(it.getKey())));
    return starts.map(moved -> numbered(moved, (partition, start) -> start));
  }

  @Override
  public Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
    Optional<Map<TopicPartition, Long>> starts = topics.offsets(OffsetSpec.earliest(), deadline);
    return starts
        .flatMap(all -> topics.offsets(all.keySet(), OffsetSpec.latest(), deadline))
        .map(
            ends ->
                numbered(ends, (it, end) -> new Bounds(starts.get().getOrDefault(it, 0L), end)));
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
    OptionalLong bytes = largestReplicas(deadline);
    return startOffsets(deadline).filter(Map::isEmpty).isPresent() ? bytes : OptionalLong.empty();
  }

  /** A topic whose policy mqlab may not see could be compacted. */
  @Override
  public boolean compacted() {
    return topics.clients().scenario().load().keys() > 0
        && topics.settings().getOrDefault("topic.cleanup.policy", "compact").contains("compact");
  }

  private <T> Map<Partition, T> numbered(
      Map<TopicPartition, Long> offsets, BiFunction<TopicPartition, Long, T> value) {
    Map<Partition, T> numbered = new HashMap<>();
    offsets.forEach(
        (it, offset) ->
            numbered.put(
                new Partition(topics.indexOf(it.topic()), it.partition()),
                value.apply(it, offset)));
    return numbered;
  }

  /** The size of the largest replica of each partition, added up. */
  private OptionalLong largestReplicas(Deadline deadline) {
    Map<TopicPartition, Long> sizes = new HashMap<>();
    AdminCalls.attempt(topics.admin().describeCluster().nodes(), deadline.remaining())
        .map(brokers -> topics.admin().describeLogDirs(brokers.stream().map(Node::id).toList()))
        .flatMap(call -> AdminCalls.attempt(call.allDescriptions(), deadline.remaining()))
        .orElse(Map.of())
        .values()
        .stream()
        .flatMap(folders -> folders.values().stream())
        .flatMap(folder -> folder.replicaInfos().entrySet().stream())
        .forEach(replica -> sizes.merge(replica.getKey(), replica.getValue().size(), Math::max));
    Set<String> own = Set.copyOf(topics.names());
    sizes.keySet().removeIf(partition -> !own.contains(partition.topic()));
    return sizes.keySet().containsAll(topics.knownPartitions())
        ? OptionalLong.of(sizes.values().stream().mapToLong(it -> it).sum())
        : OptionalLong.empty();
  }

  private static long position(KafkaConsumer<byte[], byte[]> reader, TopicPartition partition) {
    try {
      return reader.position(partition, Duration.ZERO);
    } catch (TimeoutException notKnownYet) {
      return -1;
    }
  }
}
