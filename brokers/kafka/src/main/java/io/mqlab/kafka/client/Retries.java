package io.mqlab.kafka.client;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Metric;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the official client can have sent a record twice. It retries out of sight, but
 * counts each retry before it makes it. If the count has stood still, a record had one attempt.
 */
final class Retries {
  private final @Nullable Metric total;
  // Reading the metric takes a lock, so a send notes the last reading. That can only be too low.
  private volatile double lastRead;

  Retries(KafkaProducer<?, ?> client) {
    this.total =
        ClientMetrics.find(client.metrics(), "producer-metrics", "record-retry-total").orElse(null);
  }

  /** What to note before a send. */
  double mark() {
    return lastRead;
  }

  boolean possibleSince(double mark) {
    return read() > mark || total == null;
  }

  /** Called now and then, it keeps old retries from casting doubt on new sends. */
  double read() {
    double now = total == null ? 0 : (Double) total.metricValue();
    lastRead = now;
    return now;
  }
}
