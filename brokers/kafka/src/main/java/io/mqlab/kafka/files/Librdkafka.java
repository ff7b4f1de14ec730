package io.mqlab.kafka.files;

import static io.mqlab.api.scenario.Scope.CONSUMER;
import static io.mqlab.api.scenario.Scope.PRODUCER;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.ability.settings.SpringKeys;
import io.mqlab.api.Io;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.settings.SettingRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** librdkafka's names and defaults, for the Java client that stands in for it. */
final class Librdkafka {
  private static final String COMMIT_FIRST = SettingRules.COMMIT_FIRST;
  static final Map<String, Row> TABLE = table();

  private static final String AUTO_STORE = "enable.auto.offset.store";
  private static final String IDEMPOTENCE = "enable.idempotence";
  private static final String ASSIGNORS = "org.apache.kafka.clients.consumer.";
  private static final Set<String> CODECS_WITH_LEVELS = Set.of("gzip", "lz4", "zstd");

  /**
   * One of librdkafka's names.
   *
   * @param setting the Java client's; "-" if there is none
   * @param usual its default, where a run takes that in place of Java's; or else empty
   */
  record Row(String setting, String usual) {}

  private final JavaClient client;
  private final FileReading reading;
  private final List<PlainKey> keys;

  Librdkafka(JavaClient client, List<PlainKey> keys) {
    this.client = client;
    this.reading = client.reading;
    this.keys = keys;
  }

  private static Map<String, Row> table() {
    Map<String, Row> table = new LinkedHashMap<>();
    for (String line : Io.resourceText(Librdkafka.class, "librdkafka.txt").lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String[] row = line.split(" +", 3);
        for (String name : row[0].split(",", -1)) {
          String setting = row.length == 1 ? "-" : row[1].equals("=") ? name : row[1];
          table.put(name, new Row(setting, row.length < 3 ? "" : row[2]));
        }
      }
    }
    return table;
  }

  static boolean knows(String name) {
    return TABLE.containsKey(name);
  }

  /** librdkafka's name for a setting of the Java client. */
  static String key(String setting) {
    return TABLE.entrySet().stream()
        .filter(row -> !knows(setting) && row.getValue().setting().equals(setting))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(setting);
  }

  /** For a file that was taken to be Java's, though librdkafka has all its names too. */
  static String differences(FileReading asJava) {
    List<String> parts = new ArrayList<>();
    if (asJava.value(PRODUCER, IDEMPOTENCE).isEmpty()
        && asJava.value(PRODUCER, "acks").orElse("all").matches("all|-1")
        && !asJava.value(PRODUCER, "retries").orElse("").equals("0")) {
      parts.add("idempotence would be off, so its retries could duplicate messages");
    }
    if (!asJava.value(CONSUMER, "enable.auto.commit").orElse("").equalsIgnoreCase("false")) {
      parts.add("a consumer could commit a message before processing it");
    }
    parts.add("batches and isolation would have other defaults");
    return ("The names fit both the Java client and librdkafka, and Java was assumed. With"
            + " --config-format librdkafka, %s.")
        .formatted(String.join("; ", parts));
  }

  void read() {
    if (client.file.run().isPresent()) {
      reading.note(
          "The Java client stands in for librdkafka, with its defaults for delivery. Speed, and"
              + " librdkafka's own bugs, are not tested.");
    }
    new LibrdkafkaLogin(client, keys).read();
    keys.stream().filter(key -> !reading.knows(key.written())).forEach(this::put);
    for (PlainKey level : named("compression.level")) {
      String codec = reading.value(PRODUCER, "compression.type").orElse("none");
      if (CODECS_WITH_LEVELS.contains(codec) && !level.written().value().matches("-1|0")) {
        client.put(level.written(), PRODUCER, "compression." + codec + ".level", it -> it);
      }
    }
    fitTimeouts();
    defaults();
    commits();
    keys.stream()
        .filter(key -> knows(key.name()) && !reading.knows(key.written()))
        .forEach(key -> reading.leaveOut(key.written(), "the Java client has no equal"));
  }

  private void put(PlainKey key) {
    FileKey written = key.written();
    String name = key.name();
    Row row = TABLE.get(name);
    if (row == null) {
      if (!JavaClient.knows(name)
          && Names.resemblesAny(name, name.contains(".") ? TABLE.keySet() : StrayKeys.MATTER)) {
        reading.refuseTypo(written, name, TABLE.keySet());
      }
    } else if ((name + "=" + written.value())
        .matches(
            "(?i)queuing.strategy=lifo|enable.gapless.guarantee=(true|t|1)|offset.store.method=(file|none)")) {
      reading.refuse(written, null, "The Java client, which stands in, has no equal. Remove it.");
    } else if (!row.setting().equals("-") && !written.value().equalsIgnoreCase("inherit")) {
      client.put(written, key.scope(), row.setting(), value -> meaning(row.setting(), value));
    }
  }

  /** A value that librdkafka would refuse is returned as it is, for Java to refuse. */
  static String meaning(String setting, String value) {
    String word = value.toLowerCase(Locale.ROOT);
    boolean whole = value.matches("\\d{1,10}");
    return switch (setting) {
      case "acks" -> word.replace("-1", "all").replace("leader", "1").replace("none", "0");
      case "auto.offset.reset" ->
          word.replaceFirst("^(smallest|beginning)$", "earliest")
              .replaceFirst("^(largest|end)$", "latest")
              .replaceFirst("^error$", "none");
      case "isolation.level" -> SpringKeys.relaxed(word).replace("read", "read_");
      case "linger.ms" ->
          value.matches("\\d{1,9}\\.\\d*")
              ? Long.toString(Math.round(Double.parseDouble(value)))
              : value;
      case "buffer.memory" -> whole ? Long.toString(Long.parseLong(value) << 10) : value;
      case "delivery.timeout.ms" -> value.equals("0") ? Integer.toString(Integer.MAX_VALUE) : value;
      case "send.buffer.bytes", "receive.buffer.bytes", "connections.max.idle.ms" ->
          value.equals("0") ? "-1" : value;
      case "partition.assignment.strategy" ->
          SpringKeys.relaxed(word)
              .replace("range", ASSIGNORS + "RangeAssignor")
              .replace("roundrobin", ASSIGNORS + "RoundRobinAssignor")
              .replace("cooperativesticky", ASSIGNORS + "CooperativeStickyAssignor");
      case IDEMPOTENCE, "enable.auto.commit", "check.crcs", AUTO_STORE ->
          word.matches("t|1") ? "true" : word.matches("f|0") ? "false" : word;
      case "compression.type" -> word;
      default -> value;
    };
  }

  /** Java demands that a whole request fit into the time for delivery, and librdkafka does not. */
  private void fitTimeouts() {
    String request = "request.timeout.ms";
    long room = number("delivery.timeout.ms", 300_000) - number("linger.ms", 5);
    if (room > 0 && room < number(request, 30_000)) {
      for (PlainKey limit : named("message.timeout.ms", "delivery.timeout.ms")) {
        reading.apply(limit.written(), PRODUCER, request, Long.toString(room));
      }
    }
  }

  private void defaults() {
    Optional<Scenario> run = client.file.run();
    boolean transactions =
        !named("transactional.id").isEmpty() || run.filter(it -> !it.queues()).isPresent();
    boolean shortened = run.filter(it -> it.cluster().timeouts().shortened()).isPresent();
    client.consumerDefaults(
        name -> name, Objects.requireNonNull(TABLE.get("isolation.level")).usual());
    TABLE.forEach(
        (name, row) -> {
          String setting = row.setting();
          if (!row.usual().isEmpty()
              && JavaClient.owner(setting) == PRODUCER
              && !(setting.equals(IDEMPOTENCE) && transactions)
              && !(setting.endsWith("timeout.ms") && shortened)) {
            reading.byDefault(name, PRODUCER, setting, meaning(setting, row.usual()));
          }
        });
  }

  /**
   * librdkafka stores an offset as it hands the message over, and another thread commits it. Java
   * commits only what earlier polls gave, which would hide the loss at a crash.
   */
  private void commits() {
    if (reading.value(CONSUMER, "enable.auto.commit").orElse("true").equals("false")) {
      named(AUTO_STORE)
          .forEach(key -> reading.leaveOut(key.written(), "nothing commits by itself"));
      return;
    }
    List<Scope> owners =
        keys.stream()
            .filter(key -> knows(key.name()))
            .map(key -> JavaClient.owner(Objects.requireNonNull(TABLE.get(key.name())).setting()))
            .toList();
    boolean onlyProduces = owners.contains(PRODUCER) && !owners.contains(CONSUMER);
    // Without a crash it changes nothing but the speed, and that more than in librdkafka.
    boolean crashes =
        client.file.run().map(run -> run.faults().needs(FaultKind.Need.KILL_CONSUMER)).orElse(true);
    for (PlainKey store : named(AUTO_STORE)) {
      String value = meaning(AUTO_STORE, client.file.value(store.written()));
      if (crashes || value.equals("false")) {
        reading.apply(store.written(), CONSUMER, COMMIT_FIRST, value);
      } else {
        reading.leaveOut(store.written(), "it matters only under the fault kill-consumer");
      }
    }
    if (crashes && !onlyProduces) {
      reading.byDefault(
          AUTO_STORE,
          CONSUMER,
          COMMIT_FIRST,
          Objects.requireNonNull(TABLE.get(AUTO_STORE)).usual());
    }
    if (client.file.run().isPresent()
        && reading.value(CONSUMER, COMMIT_FIRST).orElse("").equals("true")) {
      reading.note(
          "librdkafka may commit a message that is still being processed. The run's consumers"
              + " always do, so they lose more at each kill than it would.");
    }
  }

  private long number(String setting, long usual) {
    return reading
        .value(PRODUCER, setting)
        .filter(it -> it.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .orElse(usual);
  }

  private List<PlainKey> named(String... names) {
    return keys.stream().filter(key -> List.of(names).contains(key.name())).toList();
  }
}
