package io.mqlab.kafka.client;

import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Producer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Sends through the official client. */
public final class OfficialProducer implements Producer, Gauges {
  private final KafkaProducer<byte[], byte[]> client;
  private final List<String> topics;
  private final IntFunction<String> nodeName;
  private final Retries retries;
  private final boolean compresses;

  public OfficialProducer(
      Map<String, Object> settings, List<String> topics, IntFunction<String> nodeName) {
    this(ClientErrors.construct(() -> new KafkaProducer<>(settings)), settings, topics, nodeName);
    // Fetching metadata is part of connecting, and would otherwise count as the first latency.
    IntStream.range(0, topics.size())
        .filter(it -> it == 0 || !topics.get(it).equals(topics.get(0)))
        .forEach(this::routes);
  }

  /** Takes a client as it is, connected or not. */
  public OfficialProducer(
      KafkaProducer<byte[], byte[]> client,
      Map<String, Object> settings,
      List<String> topics,
      IntFunction<String> nodeName) {
    this.client = client;
    this.topics = topics;
    this.nodeName = nodeName;
    this.retries = new Retries(client);
    this.compresses = !"none".equals(settings.getOrDefault("compression.type", "none"));
  }

  @Override
  public void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback) {
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topics.get(topic), key, body);
    if (header != null) {
      record.headers().add(Messages.ENVELOPE_HEADER, header);
    }
    send(record, callback);
  }

  /** As {@link Producer#send}, for a record that is ready. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the outcome.
  public void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    Completion completion = new Completion(callback);
    try {
      client.send(record, completion);
    } catch (KafkaException | IllegalStateException e) {
      // Some of these are thrown after the record was queued, and it may yet be sent.
      completion.fail(-1, e, !(e instanceof InterruptException));
    }
  }

  @Override
  public Map<Integer, String> routes(int topic) {
    Map<Integer, String> routes = new HashMap<>();
    try {
      for (PartitionInfo partition : client.partitionsFor(topics.get(topic))) {
        if (partition.leader() != null) {
          routes.put(partition.partition(), nodeName.apply(partition.leader().id()));
        }
      }
    } catch (KafkaException | IllegalStateException noMetadata) {
      // A send meets the same error, and reports it.
    }
    return routes;
  }

  @Override
  public Optional<Compression> compression() {
    double rate = metric("compression-rate-avg");
    return compresses && rate > 0
        ? Optional.of(new Compression(1 / rate, metric("batch-size-avg") / rate))
        : Optional.empty();
  }

  @Override
  public OptionalLong bytesSent() {
    double bytes = metric("outgoing-byte-total");
    return bytes > 0 ? OptionalLong.of((long) bytes) : OptionalLong.empty();
  }

  /** Its buffer is larger than the share of the heap that one of so many has. */
  @Override
  public boolean sharesThread() {
    return true;
  }

  @Override
  public void close() {
    client.close(Duration.ZERO);
  }

  @Override
  public Map<String, Double> read() {
    retries.read();
    return ClientMetrics.throttle("producers", metric("produce-throttle-time-max"));
  }

  private double metric(String name) {
    return ClientMetrics.value(client.metrics(), "producer-metrics", name);
  }

  private final class Completion implements org.apache.kafka.clients.producer.Callback {
    private final Callback callback;
    private final Thread sender = Thread.currentThread();
    private final double retriesBefore = retries.mark();
    private boolean done;

    Completion(Callback callback) {
      this.callback = callback;
    }

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception error) {
      if (error != null) {
        // The client calls back on the sender's own thread only for a record it never queued.
        fail(metadata.partition(), error, !Thread.currentThread().equals(sender));
      } else if (first()) {
        callback.acknowledged(metadata.partition(), metadata.offset());
      }
    }

    void fail(int partition, Exception error, boolean queued) {
      if (first()) {
        callback.unacknowledged(
            partition, ClientErrors.classify(error, queued, retries.possibleSince(retriesBefore)));
      }
    }

    private synchronized boolean first() {
      boolean first = !done;
      done = true;
      return first;
    }
  }
}
