package io.mqlab.kafka.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.api.scenario.Scope;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keys that no format has taken, but that look as if they decide delivery or security. The
 * application's own code, or another framework, may well apply them, so a run without them would
 * prove nothing.
 */
record StrayKeys(AppFile file) {
  private static final String PROTOCOL = "security.protocol";
  private static final String OF_KAFKA = "(.*(kafka|producer|consumer|mp\\.messaging).*\\.)?";
  private static final List<Kind> KINDS =
      List.of(
          new Kind("acks", "(.*\\.)?acks"),
          new Kind("enable.idempotence", "(.*\\.)?(enable\\.idempotence|idempotent)"),
          new Kind("retries", ".*(producer|outgoing).*\\.retries|(.*\\.)?send\\.max\\.retries"),
          new Kind("max.in.flight.requests.per.connection", OF_KAFKA + "max\\.in\\.?flight.*"),
          new Kind(
              "enable.auto.commit", OF_KAFKA + "(enable\\.auto\\.commit|auto\\.commit\\.enabled?)"),
          new Kind("auto.offset.reset", OF_KAFKA + "auto\\.offset\\.reset"),
          new Kind("isolation.level", OF_KAFKA + "isolation\\.level"),
          new Kind(PROTOCOL, OF_KAFKA + "(security\\.protocol|(sasl|ssl)\\..+)"));

  /** The settings that decide delivery or security. */
  static final List<String> MATTER =
      Stream.concat(
              KINDS.stream().map(Kind::setting),
              JavaClient.KNOWN.keySet().stream().filter(name -> name.matches("(sasl|ssl)\\..*")))
          .toList();

  // These set acks=1 where their files are silent.
  private static final Pattern OTHER_FRAMEWORKS =
      Pattern.compile(
          "spring\\.cloud\\.stream\\.(kafka|bindings)\\..*|mp\\.messaging\\.outgoing\\..*");

  private record Kind(String setting, Pattern names) {
    Kind(String setting, String names) {
      this(setting, Pattern.compile(names));
    }
  }

  /** "EnableIdempotence", "enable-idempotence" and the like as "enable.idempotence". */
  static String dotted(String key) {
    return key.replaceAll("(?<=[a-z])(?=[A-Z])|[-_\\[]", ".")
        .replace("]", "")
        .toLowerCase(Locale.ROOT);
  }

  void refuseThoseThatMatter() {
    FileReading reading = file.reading();
    List<FileKey> strays = file.keys().stream().filter(key -> !reading.knows(key)).toList();
    for (FileKey key : strays) {
      String name = dotted(key.key());
      KINDS.stream()
          .filter(kind -> kind.names().matcher(name).matches() && !name.contains("registry"))
          .findFirst()
          .filter(kind -> !key.value().isEmpty() && !changesNothing(key, kind.setting()))
          .ifPresent(
              kind ->
                  reading.refuse(
                      key, JavaClient.owner(kind.setting()) + "." + kind.setting(), why(key)));
    }
    if (reading.value(Scope.PRODUCER, "acks").isEmpty()) {
      strays.stream()
          .filter(key -> OTHER_FRAMEWORKS.matcher(dotted(key.key())).matches())
          .findFirst()
          .filter(key -> !reading.knows(key))
          .ifPresent(
              key ->
                  reading.refuse(
                      key,
                      "producer.acks",
                      "mqlab does not read this framework's settings, in which acks is 1 by"
                          + " default."));
    }
  }

  private static String why(FileKey key) {
    return Librdkafka.knows(key.key()) && !JavaClient.knows(key.key())
        ? "It is librdkafka's, but the file was read as Java's. --config-format chooses."
        : "The client does not read it under this name or in this section, so it counts only if the"
            + " application's code passes it on.";
  }

  private boolean changesNothing(FileKey key, String setting) {
    FileReading reading = file.reading();
    if (setting.equals(PROTOCOL)) {
      // With the protocol right, a login that lacks a part fails in plain sight.
      return file.run().map(run -> run.startsCluster()).orElse(true)
          || key.value().equalsIgnoreCase("plaintext")
          || reading.value(Scope.PRODUCER, PROTOCOL).isPresent()
          || reading.value(Scope.CONSUMER, PROTOCOL).isPresent();
    }
    String usual =
        String.valueOf(Objects.requireNonNull(JavaClient.KNOWN.get(setting)).defaultValue);
    return reading
        .value(JavaClient.owner(setting), setting)
        .orElse(usual)
        .replace("-1", "all")
        .equalsIgnoreCase(file.value(key).replace("-1", "all"));
  }
}
