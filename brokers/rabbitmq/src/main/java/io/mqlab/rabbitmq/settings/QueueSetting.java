package io.mqlab.rabbitmq.settings;

import static io.mqlab.rabbitmq.settings.QueueType.CLASSIC;
import static io.mqlab.rabbitmq.settings.QueueType.QUORUM;
import static io.mqlab.rabbitmq.settings.QueueType.STREAM;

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
  static final ValueFormat COUNT = ValueFormat.whole(0, Long.MAX_VALUE / 4);
  private static final ValueFormat AGE =
      text -> text.matches("\\d+[YMDhms]") ? text : inSeconds(text);
  private static final ValueFormat MIRRORS =
      text ->
          text.matches("\\d+") ? COUNT.read(text) : ValueFormat.listOf(ValueFormat.TEXT).read(text);
  private static final ValueFormat WHEN = ValueFormat.oneOf("when-synced", "always");
  private static final String BOTH = ARGUMENT + " " + POLICY;
  private static final String EVER = "9999.0";

  private static final List<QueueSetting> ALL =
      List.of(
          new QueueSetting(
              ARGUMENT,
              "queue-type",
              ValueFormat.oneOf("classic", "quorum", "stream"),
              QueueType.values()),
          new QueueSetting(BOTH, "message-ttl", ValueFormat.MILLIS, CLASSIC, QUORUM),
          new QueueSetting(BOTH, "expires", ValueFormat.MILLIS, CLASSIC, QUORUM),
          new QueueSetting(BOTH, "max-length", COUNT, CLASSIC, QUORUM),
          new QueueSetting(BOTH, "max-length-bytes", ValueFormat.SIZE, QueueType.values()),
          new QueueSetting(
              BOTH,
              "overflow",
              ValueFormat.oneOf("drop-head", "reject-publish", "reject-publish-dlx"),
              CLASSIC,
              QUORUM),
          new QueueSetting(ARGUMENT, "single-active-consumer", ValueFormat.FLAG, CLASSIC, QUORUM),
          new QueueSetting(ARGUMENT, "max-priority", ValueFormat.whole(1, 255), CLASSIC),
          new QueueSetting(BOTH, "queue-mode", ValueFormat.oneOf("default", "lazy"), CLASSIC)
              .before("3.12"),
          new QueueSetting(BOTH, "queue-version", ValueFormat.whole(1, 2), CLASSIC),
          new QueueSetting(
              BOTH,
              "queue-master-locator",
              ValueFormat.oneOf("client-local", "min-masters", "random"),
              CLASSIC),
          new QueueSetting(BOTH, "queue-leader-locator", locator(), QUORUM, STREAM),
          new QueueSetting(BOTH, "queue-leader-locator", locator(), CLASSIC).from("4.0"),
          new QueueSetting(
              BOTH, "delivery-limit", ValueFormat.whole(-1, Integer.MAX_VALUE), QUORUM),
          new QueueSetting(
              BOTH,
              "dead-letter-strategy",
              ValueFormat.oneOf("at-most-once", "at-least-once"),
              QUORUM),
          new QueueSetting(BOTH, "max-in-memory-length", COUNT, QUORUM).before("3.10"),
          new QueueSetting(BOTH, "max-in-memory-bytes", ValueFormat.SIZE, QUORUM).before("3.10"),
          new QueueSetting(ARGUMENT, "quorum-initial-group-size", ValueFormat.whole(1, 99), QUORUM),
          new QueueSetting(ARGUMENT, "quorum-target-group-size", ValueFormat.whole(1, 99), QUORUM)
              .from("3.13"),
          new QueueSetting(POLICY, "target-group-size", ValueFormat.whole(1, 99), QUORUM)
              .from("3.13"),
          new QueueSetting(BOTH, "consumer-timeout", ValueFormat.MILLIS, QUORUM).from("3.12"),
          new QueueSetting(BOTH, "consumer-timeout", ValueFormat.MILLIS, CLASSIC)
              .from("3.12")
              .before("4.3"),
          new QueueSetting(BOTH, "consumer-disconnected-timeout", ValueFormat.MILLIS, QUORUM)
              .from("4.3"),
          new QueueSetting(BOTH, "delayed-retry-type", ValueFormat.TEXT, QUORUM).from("4.3"),
          new QueueSetting(BOTH, "delayed-retry-min", ValueFormat.MILLIS, QUORUM).from("4.3"),
          new QueueSetting(BOTH, "delayed-retry-max", ValueFormat.MILLIS, QUORUM).from("4.3"),
          new QueueSetting(BOTH, "max-age", AGE, STREAM),
          new QueueSetting(BOTH, "stream-max-segment-size-bytes", ValueFormat.SIZE, STREAM),
          new QueueSetting(BOTH, "stream-filter-size-bytes", ValueFormat.whole(16, 255), STREAM)
              .from("3.13"),
          new QueueSetting(BOTH, "initial-cluster-size", ValueFormat.whole(1, 99), STREAM),
          mirroring("ha-mode", ValueFormat.oneOf("all", "exactly", "nodes")),
          mirroring("ha-params", MIRRORS),
          mirroring("ha-sync-mode", ValueFormat.oneOf("manual", "automatic")),
          mirroring("ha-sync-batch-size", COUNT),
          mirroring("ha-promote-on-shutdown", WHEN),
          mirroring("ha-promote-on-failure", WHEN));

  QueueSetting(String prefixes, String name, ValueFormat form, QueueType... types) {
    this(prefixes, name, form, "0.0", EVER, Set.of(types));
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

  private static QueueSetting mirroring(String name, ValueFormat form) {
    return new QueueSetting(POLICY, name, form, CLASSIC);
  }

  private static ValueFormat locator() {
    return ValueFormat.oneOf("client-local", "balanced");
  }

  private static String inSeconds(String duration) {
    return Units.duration(duration).toSeconds() + "s";
  }
}
