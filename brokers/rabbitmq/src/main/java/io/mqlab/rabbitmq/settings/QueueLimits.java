package io.mqlab.rabbitmq.settings;

import io.mqlab.rabbitmq.client.ClientObservations;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The rules by which a queue removes messages, from its arguments and its policy together. */
public record QueueLimits(
    QueueType type, Map<String, Object> arguments, Map<String, Object> policy) {
  private static final long USUAL_DELIVERY_LIMIT = 20;
  // Some releases count a message's properties towards a limit on bytes.
  private static final long OVERHEAD_BYTES = 256;

  /** Where both give a limit, RabbitMQ takes the lower. */
  private OptionalLong lowest(String rule) {
    return Stream.of(arguments.get("x-" + rule), policy.get(rule))
        .filter(Number.class::isInstance)
        .mapToLong(value -> ((Number) value).longValue())
        .filter(value -> value >= 0)
        .min();
  }

  private boolean has(String rule) {
    return arguments.containsKey("x-" + rule) || policy.containsKey(rule);
  }

  /** Whether any rule that makes dead letters is in force. */
  public boolean makeDeadLetters(ServerVersion version) {
    return type != QueueType.STREAM && (limitsAgeOrLength() || deliveryLimit(version).isPresent());
  }

  /** Whether, with this traffic, any such rule can have acted. */
  public boolean mayHaveActed(ClientObservations observations, ServerVersion version) {
    if (observations.partial) {
      return makeDeadLetters(version);
    }
    long messages = observations.messages.sum();
    boolean full =
        within(lowest("max-length"), messages + observations.foreignMessages.sum())
            || within(
                lowest("max-length-bytes"), observations.bytes.sum() + OVERHEAD_BYTES * messages);
    return within(lowest("message-ttl"), observations.ageMillis())
        || (dropsOldest() && full)
        || nearDeliveryLimit(observations, version);
  }

  /** The same for the queue of dead letters, which other workers may fill but never read. */
  public boolean mayHaveActedOnDeadLetters(ClientObservations observations, ServerVersion version) {
    return observations.partial
        ? limitsAgeOrLength() || nearDeliveryLimit(observations, version)
        : mayHaveActed(observations, version);
  }

  private boolean limitsAgeOrLength() {
    return Stream.of("message-ttl", "max-length", "max-length-bytes").anyMatch(this::has);
  }

  private boolean nearDeliveryLimit(ClientObservations observations, ServerVersion version) {
    // A few returns may pass unseen, as when a delivery dies with its connection.
    return within(deliveryLimit(version), 2 * (observations.mostRedeliveries.get() + 2));
  }

  /** Whether the whole queue is deleted when it is left unused, which makes no dead letters. */
  public boolean expires() {
    return has("expires");
  }

  /** Whether a message may be kept back where no marker gets behind it. */
  public boolean delaysRetries() {
    return has("delayed-retry-type");
  }

  public boolean singleActiveConsumer() {
    return Boolean.TRUE.equals(arguments.get("x-single-active-consumer"));
  }

  public boolean dropsOldestWhenFull() {
    return dropsOldest() && (has("max-length") || has("max-length-bytes"));
  }

  public boolean dropsOnFirstReturn() {
    return type == QueueType.QUORUM && within(lowest("delivery-limit"), 0);
  }

  private boolean dropsOldest() {
    // Releases differ on which of the two wins.
    List<String> overflows =
        Stream.of(arguments.get("x-overflow"), policy.get("overflow"))
            .filter(Objects::nonNull)
            .map(String::valueOf)
            .toList();
    return overflows.isEmpty()
        || overflows.contains("drop-head")
        || (type == QueueType.QUORUM && overflows.contains("reject-publish-dlx"));
  }

  private OptionalLong deliveryLimit(ServerVersion version) {
    if (type != QueueType.QUORUM) {
      return OptionalLong.empty();
    }
    return has("delivery-limit") || !version.atLeast("4.0")
        ? lowest("delivery-limit")
        : OptionalLong.of(USUAL_DELIVERY_LIMIT);
  }

  private static boolean within(OptionalLong limit, long reach) {
    return limit.isPresent() && limit.getAsLong() <= reach;
  }
}
