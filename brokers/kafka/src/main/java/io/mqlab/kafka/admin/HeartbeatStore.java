package io.mqlab.kafka.admin;

import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.api.Clock;
import io.mqlab.kafka.client.ClientErrors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Keeps a heartbeat as the metadata of an offset, in a group of its own. */
public final class HeartbeatStore implements Heartbeat.Store {
  private static final Duration WAIT = Duration.ofSeconds(4);
  private static final Duration GLANCE = Duration.ofMillis(300);

  private final Admin admin;
  private final RunTopics topics;
  private long end;

  public HeartbeatStore(Admin admin, RunTopics topics) {
    this.admin = admin;
    this.topics = topics;
  }

  @Override
  public boolean write(String name, String text) {
    TopicPartition first = topics.firstPartitions().get(0);
    // It follows the partition's end, so that no monitor takes it for a consumer that is stuck.
    topics
        .offsets(List.of(first), OffsetSpec.latest(), Clock.SYSTEM.after(GLANCE))
        .ifPresent(ends -> end = ends.getOrDefault(first, end));
    try {
      AdminCalls.await(
          admin
              .alterConsumerGroupOffsets(
                  name,
                  Map.of(first, new OffsetAndMetadata(end, text)),
                  new AlterConsumerGroupOffsetsOptions().timeoutMs((int) WAIT.toMillis()))
              .all(),
          WAIT);
      return true;
    } catch (KafkaException e) {
      return !ClientErrors.isDenial(e);
    }
  }

  @Override
  public void erase(String name) {
    try {
      AdminCalls.await(admin.deleteConsumerGroups(List.of(name)).all(), WAIT);
    } catch (KafkaException goneOrOutOfReach) {
      // Kafka itself removes it with its topic, or when its offset expires.
    }
  }
}
