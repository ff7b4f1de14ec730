package io.mqlab.rabbitmq.settings;

import static io.mqlab.rabbitmq.settings.QueueType.CLASSIC;
import static io.mqlab.rabbitmq.settings.QueueType.QUORUM;
import static io.mqlab.rabbitmq.settings.QueueType.STREAM;
import static io.mqlab.rabbitmq.settings.ValueFormat.oneOf;
import static io.mqlab.rabbitmq.settings.ValueFormat.whole;

import io.mqlab.api.Units;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An argument or policy key that RabbitMQ knows: the prefixes that it goes by, and the series from
 * which and before which it acts on these types of queue.
 */
public record QueueSetting(
    String prefixes,
    String name,
    ValueFormat form,
    String from,
    String before,
    Set<QueueType> types) {
  static final String ARGUMENT = "x-";
  public static final String POLICY = "policy.";
  static final ValueFormat COUNT = whole(0, Long.MAX_VALUE / 4);
  private static final ValueFormat AGE =
      text -> text.matches("\\d+[YMDhms]") ? text : inSeconds(text);
  private static final ValueFormat MIRRORS =
      text ->
          text.matches("\\d+") ? COUNT.read(text) : ValueFormat.listOf(ValueFormat.TEXT).read(text);
  private static final ValueFormat WHEN = oneOf("when-synced", "always");
  private static final ValueFormat LOCATOR = oneOf("client-local", "balanced");
  private static final String EVER = "9999.0";

  private static final List<QueueSetting> ALL =
      List.of(
          argument("queue-type", oneOf("classic", "quorum", "stream"), QueueType.values()),
          both("message-ttl", ValueFormat.MILLIS, CLASSIC, QUORUM),
          both("expires", ValueFormat.MILLIS, CLASSIC, QUORUM),
          both("max-length", COUNT, CLASSIC, QUORUM),
          both("max-length-bytes", ValueFormat.SIZE, QueueType.values()),
          both(
              "overflow",
              oneOf("drop-head", "reject-publish", "reject-publish-dlx"),
              CLASSIC,
              QUORUM),
          argument("single-active-consumer", ValueFormat.FLAG, CLASSIC, QUORUM),
          argument("max-priority", whole(1, 255), CLASSIC),
          both("queue-mode", oneOf("default", "lazy"), CLASSIC).before("3.12"),
          both("queue-version", whole(1, 2), CLASSIC),
          both("queue-master-locator", oneOf("client-local", "min-masters", "random"), CLASSIC),
          both("queue-leader-locator", LOCATOR, QUORUM, STREAM),
          both("queue-leader-locator", LOCATOR, CLASSIC).from("4.0"),
          both("delivery-limit", whole(-1, Integer.MAX_VALUE), QUORUM),
          both("dead-letter-strategy", oneOf("at-most-once", "at-least-once"), QUORUM),
          both("max-in-memory-length", COUNT, QUORUM).before("3.10"),
          both("max-in-memory-bytes", ValueFormat.SIZE, QUORUM).before("3.10"),
          argument("quorum-initial-group-size", whole(1, 99), QUORUM),
          argument("quorum-target-group-size", whole(1, 99), QUORUM).from("3.13"),
          policy("target-group-size", whole(1, 99), QUORUM).from("3.13"),
          both("consumer-timeout", ValueFormat.MILLIS, QUORUM).from("3.12"),
          both("consumer-timeout", ValueFormat.MILLIS, CLASSIC).from("3.12").before("4.3"),
          both("consumer-disconnected-timeout", ValueFormat.MILLIS, QUORUM).from("4.3"),
          both("delayed-retry-type", ValueFormat.TEXT, QUORUM).from("4.3"),
          both("delayed-retry-min", ValueFormat.MILLIS, QUORUM).from("4.3"),
          both("delayed-retry-max", ValueFormat.MILLIS, QUORUM).from("4.3"),
          both("max-age", AGE, STREAM),
          both("stream-max-segment-size-bytes", ValueFormat.SIZE, STREAM),
          both("stream-filter-size-bytes", whole(16, 255), STREAM).from("3.13"),
          both("initial-cluster-size", whole(1, 99), STREAM),
          policy("ha-mode", oneOf("all", "exactly", "nodes"), CLASSIC),
          policy("ha-params", MIRRORS, CLASSIC),
          policy("ha-sync-mode", oneOf("manual", "automatic"), CLASSIC),
          policy("ha-sync-batch-size", COUNT, CLASSIC),
          policy("ha-promote-on-shutdown", WHEN, CLASSIC),
          policy("ha-promote-on-failure", WHEN, CLASSIC));

  private static QueueSetting argument(String name, ValueFormat form, QueueType... types) {
    return new QueueSetting(ARGUMENT, name, form, "0.0", EVER, Set.of(types));
  }

  private static QueueSetting policy(String name, ValueFormat form, QueueType... types) {
    return new QueueSetting(POLICY, name, form, "0.0", EVER, Set.of(types));
  }

  private static QueueSetting both(String name, ValueFormat form, QueueType... types) {
    return new QueueSetting(ARGUMENT + " " + POLICY, name, form, "0.0", EVER, Set.of(types));
  }

  private QueueSetting from(String series) {
    return new QueueSetting(prefixes, name, form, series, before, types);
  }

  private QueueSetting before(String series) {
    return new QueueSetting(prefixes, name, form, from, series, types);
  }

  private List<String> keys() {
    return Stream.of(prefixes.split(" ", -1)).map(prefix -> prefix + name).toList();
  }

  static Set<String> names() {
    return ALL.stream().flatMap(it -> it.keys().stream()).collect(Collectors.toSet());
  }

  public static Stream<QueueSetting> named(String key) {
    return ALL.stream().filter(it -> it.keys().contains(key));
  }

  private static String inSeconds(String duration) {
    return Units.duration(duration).toSeconds() + "s";
  }
}
