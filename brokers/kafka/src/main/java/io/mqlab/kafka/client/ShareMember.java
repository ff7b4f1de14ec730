package io.mqlab.kafka.client;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Gauges;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** A member of a share group, through the official client of release 4.2 or later. */
public final class ShareMember implements Consumer, Gauges {
  private static final Duration CLOSE_TIME = Duration.ofSeconds(3);

  private final KafkaShareConsumer<byte[], byte[]> client;
  private final RunTopics topics;
  private final ConsumerGroup group;
  private final String runName;
  private final boolean acknowledgesItself;

  public ShareMember(RunTopics topics, ConsumerGroup group, int groupNumber, int member) {
    ClientSettings clients = topics.clients();
    Map<String, Object> settings =
        clients.named(clients.consumer(groupNumber), "consumer-" + groupNumber + "-" + member);
    this.client = ClientErrors.construct(() -> new KafkaShareConsumer<>(settings));
    this.topics = topics;
    this.group = group;
    this.runName = clients.runName();
    this.acknowledgesItself =
        "explicit".equalsIgnoreCase(String.valueOf(settings.get("share.acknowledgement.mode")));
    client.subscribe(topics.names());
  }

  @Override
  public void poll(Duration wait, Handler handler) {
    try {
      ConsumerRecords<byte[], byte[]> records = client.poll(wait);
      for (TopicPartition partition : records.partitions()) {
        int topic = topics.indexOf(partition.topic());
        long end = 0;
        for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
          if (Messages.isMarker(record, runName)) {
            group.sawMarker(partition);
          }
          Messages.deliver(record, topic, handler);
          if (acknowledgesItself) {
            client.acknowledge(record);
          }
          end = Math.max(end, record.offset() + 1);
        }
        group.atLeast(partition, end);
      }
    } catch (RetriableException duringAFault) {
      // The next poll tries again.
    } catch (KafkaException e) {
      throw new CannotRunException("a consumer failed: " + ClientErrors.describe(e) + ".", e);
    }
  }

  /** What it has not acknowledged goes to the others. */
  @Override
  public void kill() {
    close(Duration.ZERO);
  }

  @Override
  public void close() {
    close(CLOSE_TIME);
  }

  private void close(Duration longest) {
    try {
      client.close(longest);
    } catch (KafkaException lastAcknowledgementFailed) {
      // That only means redelivery, which the run counts.
    }
  }

  @Override
  public Map<String, Double> read() {
    return ClientMetrics.throttle(
        "consumers",
        ClientMetrics.value(
            client.metrics(), "consumer-share-fetch-manager-metrics", "fetch-throttle-time-max"));
  }
}
