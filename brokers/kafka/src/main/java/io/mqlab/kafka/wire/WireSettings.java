package io.mqlab.kafka.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mqlab.api.BadInputException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.utils.internals.ExponentialBackoff;

/** A producer's settings, with Kafka's defaults and its rules on idempotence applied. */
record WireSettings(
    String clientId,
    short acks,
    boolean idempotent,
    int retries,
    int maxInFlight,
    int batchBytes,
    int requestBytes,
    long bufferBytes,
    boolean adaptive,
    boolean ignoresKeys,
    long lingerNanos,
    long blockNanos,
    long requestNanos,
    long deliveryNanos,
    Backoff retryBackoff) {

  // Far enough for "never", and near enough to be added to a time.
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

  /** How connections are made. */
  record Sockets(
      int sendBytes,
      int receiveBytes,
      long idleNanos,
      Backoff setupTime,
      Backoff reconnectBackoff) {
    static Sockets of(AbstractConfig config) {
      long idleMs = config.getLong("connections.max.idle.ms");
      return new Sockets(
          config.getInt("send.buffer.bytes"),
          config.getInt("receive.buffer.bytes"),
          idleMs < 0 ? LONGEST_NANOS : nanos(idleMs),
          backoff(config, "socket.connection.setup.timeout"),
          backoff(config, "reconnect.backoff"));
    }
  }

  /** A wait that doubles with each failure, up to a limit. */
  record Backoff(ExponentialBackoff millis) {
    long nanosAfter(int earlierFailures) {
      return nanos(millis.backoff(earlierFailures));
    }
  }

  static WireSettings of(ProducerConfig config) {
    long linger = nanos(config.getLong("linger.ms"));
    long request = nanos(config.getInt("request.timeout.ms"));
    long delivery = nanos(config.getInt("delivery.timeout.ms"));
    if (delivery < linger + request && config.originals().containsKey("delivery.timeout.ms")) {
      throw new BadInputException(
          "delivery.timeout.ms must be at least linger.ms + request.timeout.ms.");
    }
    return new WireSettings(
        config.getString("client.id"),
        Short.parseShort(config.getString("acks")),
        config.getBoolean("enable.idempotence"),
        config.getInt("retries"),
        config.getInt("max.in.flight.requests.per.connection"),
        config.getInt("batch.size"),
        config.getInt("max.request.size"),
        config.getLong("buffer.memory"),
        config.getBoolean("partitioner.adaptive.partitioning.enable"),
        config.getBoolean("partitioner.ignore.keys"),
        linger,
        nanos(config.getLong("max.block.ms")),
        request,
        Math.max(delivery, linger + request),
        backoff(config, "retry.backoff"));
  }

  static Backoff backoff(AbstractConfig config, String name) {
    return new Backoff(
        new ExponentialBackoff(
            config.getLong(name + ".ms"),
            CommonClientConfigs.RETRY_BACKOFF_EXP_BASE,
            config.getLong(name + ".max.ms"),
            CommonClientConfigs.RETRY_BACKOFF_JITTER));
  }

  private static long nanos(long millis) {
    return Math.min(LONGEST_NANOS, MILLISECONDS.toNanos(millis));
  }
}
