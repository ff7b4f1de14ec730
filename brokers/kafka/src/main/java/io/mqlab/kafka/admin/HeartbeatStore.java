package io.mqlab.kafka.admin;

import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.api.Clock;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Keeps a heartbeat as the metadata of an offset, in a group of its own. */
public final class HeartbeatStore implements Heartbeat.Store {
  private static final Duration WAIT = Duration.ofSeconds(4);
  private static final Duration OFFSET_WAIT = Duration.ofMillis(300);

  private final RunTopics topics;
  private long end;

  public HeartbeatStore(RunTopics topics) {

    this.topics = topics;
  }

  @Override
  public boolean write(String name, String text) {
    TopicPartition first = topics.firstPartitions().get(0);
    // It follows the partition's end, so that no monitor takes it for a consumer that is stuck.
    topics
        .offsets(List.of(first), OffsetSpec.latest(), Clock.SYSTEM.after(OFFSET_WAIT))
        .ifPresent(ends -> end = ends.getOrDefault(first, end));
    AlterConsumerGroupOffsetsOptions options =
        new AlterConsumerGroupOffsetsOptions().timeoutMs((int) WAIT.toMillis());
    Map<TopicPartition, OffsetAndMetadata> offset = Map.of(first, new OffsetAndMetadata(end, text));
    try {
      AdminCalls.await(topics.admin().alterConsumerGroupOffsets(name, offset, options).all(), WAIT);
      return true;
    } catch (KafkaException e) {
      return !ClientErrors.isDenial(e);
    }
  }

  @Override
  public void erase(String name) {
    // Failing that, Kafka itself removes it with its topic, or when its offset expires.
    AdminCalls.attempt(topics.admin().deleteConsumerGroups(List.of(name)).all(), WAIT);
  }
}
