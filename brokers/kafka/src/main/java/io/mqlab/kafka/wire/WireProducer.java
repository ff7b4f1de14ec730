package io.mqlab.kafka.wire;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.Messages;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.record.internal.RecordBatch;

/** The wire client. */
public final class WireProducer implements BatchProducer {
  private static final Duration PREPARE_TIME = Duration.ofSeconds(30);
  private static final Duration CONNECT_TIME = Duration.ofSeconds(5);

  /**
   * What one of a run's producers is to send, and where.
   *
   * @param partitions topic by topic, in the order of the topics' numbers
   * @param topicSettings as {@code topic.key}, as far as they are known
   */
  public record Job(
      int producer,
      int producers,
      Messages messages,
      String envelopeHeader,
      List<TopicPartition> partitions,
      Map<String, String> topicSettings) {

    Map<String, Integer> partitionCounts() {
      Map<String, Integer> counts = new LinkedHashMap<>();
      partitions.forEach(partition -> counts.merge(partition.topic(), 1, Integer::sum));
      return counts;
    }
  }

  private final WireSettings settings;
  private final Job job;
  private final BatchPool pool;
  private final MetadataClient metadata;
  private final BrokerConnections connections;
  // Whichever of run and close comes first takes charge of the sockets, and frees them.
  private final AtomicBoolean taken = new AtomicBoolean();
  private long producerId = RecordBatch.NO_PRODUCER_ID;
  private volatile boolean closed;

  private WireProducer(ProducerConfig config, Job job, List<String> topics) {
    this.settings = WireSettings.of(config);
    this.job = job;
    ProduceFormat format = new ProduceFormat(settings, topics);
    this.pool = new BatchPool(settings, job, format.headroom());
    this.metadata = new MetadataClient(config, topics);
    this.connections = new BrokerConnections(config, settings, format, topics, metadata);
  }

  /** Encodes its batches and connects, with properties that {@link WireRules} has passed. */
  public static WireProducer connect(Map<String, Object> properties, Job job) {
    List<String> topics = List.copyOf(job.partitionCounts().keySet());
    WireProducer producer = new WireProducer(new ProducerConfig(properties), job, topics);
    try {
      producer.prepare(topics);
      return producer;
    } catch (RuntimeException e) {
      producer.close();
      throw e;
    }
  }

  private void prepare(List<String> topics) {
    Deadline deadline = Clock.SYSTEM.after(PREPARE_TIME);
    try {
      metadata.awaitTopics(topics, deadline);
      if (settings.idempotent()) {
        producerId = metadata.awaitProducerId(deadline);
      }
      connections.connect(Clock.SYSTEM.after(CONNECT_TIME));
    } catch (ApiException e) {
      throw ClientErrors.failure("the cluster refused the wire client", e);
    }
  }

  /** The longest delay that a quota has imposed since the last call. Any thread may ask. */
  public int takeThrottleMs() {
    return connections.throttles().takeLongestMs();
  }

  @Override
  public void run(Feed feed) {
    if (taken.compareAndSet(false, true)) {
      try (metadata;
          connections) {
        new SendLoop(settings, job, producerId, connections, pool, feed).run(() -> closed);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    if (taken.compareAndSet(false, true)) {
      connections.close();
      metadata.close();
    }
  }
}
