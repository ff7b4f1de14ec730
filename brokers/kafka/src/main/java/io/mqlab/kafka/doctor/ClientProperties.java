package io.mqlab.kafka.doctor;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Causes;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.kafka.files.JavaClient;
import io.mqlab.kafka.files.KafkaFormats;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * One kind of client's settings under the Java client's names, with its defaults behind them.
 *
 * @param source tells how the user's file spells them
 */
record ClientProperties(
    String subject,
    Scope kind,
    Map<String, Setting> given,
    Settings source,
    Optional<Duration> processingTime) {
  static ClientProperties of(Doctor.ClientFile file, Scope kind) {
    Map<String, Setting> given = new TreeMap<>();
    for (Scope scope : List.of(Scope.CLIENT, kind)) {
      file.settings().all().stream()
          .filter(it -> it.scope() == scope)
          .forEach(it -> given.put(it.key(), it));
    }
    return new ClientProperties(file.name(), kind, given, file.settings(), file.processingTime());
  }

  boolean isLibrdkafka() {
    return KafkaFormats.fileOf(source)
        .filter(it -> it.format().equals(KafkaFormats.LIBRDKAFKA))
        .isPresent();
  }

  /** Kafka's complaint about the value. Classes are not loaded, and passwords not looked at. */
  static Optional<String> complaint(Setting setting) {
    ConfigDef.ConfigKey key = JavaClient.KNOWN.get(setting.key());
    if (key == null
        || setting.value().contains("${")
        || Set.of(ConfigDef.Type.CLASS, ConfigDef.Type.PASSWORD, ConfigDef.Type.LIST)
            .contains(key.type)) {
      return Optional.empty();
    }
    try {
      Object value = ConfigDef.parseType(key.name, setting.value(), key.type);
      if (key.validator != null) {
        key.validator.ensureValid(key.name, value);
      }
      return Optional.empty();
    } catch (ConfigException e) {
      return Optional.of(Causes.rootMessage(e));
    }
  }

  /** The value in force, in lower case. A rule that asks for an unusable one is not checked. */
  String text(String name) {
    Setting setting = given.get(name);
    if (setting == null) {
      return String.valueOf(Objects.requireNonNull(JavaClient.KNOWN.get(name)).defaultValue);
    }
    if (setting.value().contains("${") || complaint(setting).isPresent()) {
      throw new Observed.Unseen(
          setting.place() + ": " + name + " is not valid, or is filled in later.");
    }
    return setting.value().toLowerCase(Locale.ROOT);
  }

  long number(String name) {
    return Long.parseLong(text(name));
  }

  /** "acks=1", or "acks=all (the default)". */
  String shown(String name) {
    boolean written =
        given.containsKey(name) && origin(name).map(it -> it.line() != null).orElse(true);
    return key(name) + "=" + text(name) + (written ? "" : " (the default)");
  }

  /** "The producer has acks=1 and retries=0." */
  String has(String... names) {
    return "The " + kind + " has " + Words.list(Stream.of(names).map(this::shown).toList()) + ".";
  }

  /** The name as the file spells it. */
  String key(String name) {
    return origin(name).map(KeyUse::key).orElse(name);
  }

  /** What to write, and where. */
  String spell(String name, Object value) {
    return KafkaFormats.fileOf(source).isPresent()
        ? KafkaFormats.spell(source, kind + "." + name, value.toString())
        : name + "=" + value;
  }

  private Optional<KeyUse> origin(String name) {
    return source.origin(kind + "." + name);
  }
}
