package io.mqlab.kafka.client;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Disconnections;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** Says why one consumer was put out of its group, which the client tells only its log. */
final class Evictions {
  private static final String LIMIT = ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG;
  private static final String WHAT = "A consumer lost its place in its group";

  private final Disconnections disconnections;
  private final long limitMs;
  private OptionalLong busySinceMs = OptionalLong.empty();
  private boolean explained;

  Evictions(Disconnections disconnections, Map<String, Object> settings) {
    Object usual = ConsumerConfig.configDef().defaultValues().get(LIMIT);
    this.disconnections = disconnections;
    this.limitMs = Long.parseLong(String.valueOf(settings.getOrDefault(LIMIT, usual)).strip());
  }

  void gotRecords() {
    busySinceMs = OptionalLong.of(Clock.SYSTEM.millis());
  }

  /** Past the limit the client has left the group, though it may say so only some polls later. */
  void backFromWork() {
    long now = Clock.SYSTEM.millis();
    long busyMs = now - busySinceMs.orElse(now);
    busySinceMs = OptionalLong.empty();
    if (busyMs > limitMs) {
      explained = true;
      disconnections.add(
          WHAT,
          "it went %s without a poll, and %s allows %s"
              .formatted(Words.seconds(busyMs), LIMIT, Words.seconds(limitMs)),
          "Lower consumer.max.poll.records, or raise consumer." + LIMIT + ".");
    }
  }

  void partitionsLost() {
    if (!explained) {
      disconnections.add(
          WHAT,
          "the coordinator no longer took it for a member, as when no heartbeat arrives within the"
              + " session's time-out",
          "Look for the reason in the coordinator's log.");
    }
    explained = false;
  }
}
