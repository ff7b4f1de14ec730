package io.mqlab.kafka.files;

import static io.mqlab.api.scenario.Scope.CLIENT;
import static io.mqlab.api.scenario.Scope.CONSUMER;
import static io.mqlab.api.scenario.Scope.PRODUCER;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.ability.settings.SpringKeys;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The properties under {@code spring.kafka}, in the order in which Spring Boot applies them. */
final class SpringKafka {
  private static final String ROOT = "spring.kafka";
  private static final String ISOLATION = "isolation.level";
  private static final UnaryOperator<String> TEXT = UnaryOperator.identity();
  private static final List<Property> PROPERTIES =
      List.of(
          new Property(CLIENT, "bootstrap-servers"),
          new Property(CLIENT, "client-id"),
          new Property(CLIENT, "security.protocol"),
          new Property(CLIENT, "ssl.protocol"),
          new Property(CLIENT, "ssl.key-password"),
          new Property(CLIENT, "ssl.key-store-certificate-chain"),
          new Property(CLIENT, "ssl.key-store-key"),
          new Property(CLIENT, "ssl.key-store-location"),
          new Property(CLIENT, "ssl.key-store-password"),
          new Property(CLIENT, "ssl.key-store-type"),
          new Property(CLIENT, "ssl.trust-store-certificates"),
          new Property(CLIENT, "ssl.trust-store-location"),
          new Property(CLIENT, "ssl.trust-store-password"),
          new Property(CLIENT, "ssl.trust-store-type"),
          new Property(PRODUCER, "acks"),
          new Property(PRODUCER, "retries"),
          new Property(PRODUCER, "compression-type"),
          new Property(PRODUCER, "key-serializer"),
          new Property(PRODUCER, "value-serializer"),
          new Property(PRODUCER, "batch-size", "batch.size", SpringKeys::bytes),
          new Property(PRODUCER, "buffer-memory", "buffer.memory", SpringKeys::bytes),
          new Property(PRODUCER, "transaction-id-prefix", "transactional.id", TEXT),
          new Property(CONSUMER, "group-id"),
          new Property(CONSUMER, "auto-offset-reset"),
          new Property(CONSUMER, "max-poll-records"),
          new Property(CONSUMER, "key-deserializer"),
          new Property(CONSUMER, "value-deserializer"),
          new Property(CONSUMER, "enable-auto-commit", "enable.auto.commit", SpringKeys::flag),
          new Property(
              CONSUMER, "auto-commit-interval", "auto.commit.interval.ms", SpringKeys::millis),
          new Property(CONSUMER, "fetch-max-wait", "fetch.max.wait.ms", SpringKeys::millis),
          new Property(CONSUMER, "heartbeat-interval", "heartbeat.interval.ms", SpringKeys::millis),
          new Property(CONSUMER, "max-poll-interval", "max.poll.interval.ms", SpringKeys::millis),
          new Property(CONSUMER, "fetch-min-size", "fetch.min.bytes", SpringKeys::bytes),
          new Property(
              CONSUMER,
              "isolation-level",
              ISOLATION,
              it -> SpringKeys.relaxed(it).replace("read", "read_")));

  /** One of the scope {@code client} may also be given for each kind. */
  private record Property(Scope scope, String name, String setting, UnaryOperator<String> meaning) {
    Property(Scope scope, String name) {
      this(scope, name, name.replace("-store", "store").replace('-', '.'), TEXT);
    }
  }

  private final JavaClient client;
  private final AppFile file;
  private final FileReading reading;

  SpringKafka(JavaClient client) {
    this.client = client;
    this.file = client.file;
    this.reading = client.reading;
  }

  /** The key that gives a producer or consumer this setting. */
  static String key(Scope scope, String setting) {
    return prefix(scope)
        + "."
        + propertiesOf(scope)
            .filter(property -> property.setting().equals(setting))
            .map(Property::name)
            .findFirst()
            .orElse("properties." + setting);
  }

  private static String prefix(Scope scope) {
    return scope == CLIENT ? ROOT : ROOT + "." + scope;
  }

  private static Stream<Property> propertiesOf(Scope scope) {
    return PROPERTIES.stream().filter(it -> it.scope() == CLIENT || it.scope() == scope);
  }

  void read() {
    List<FileKey> keys = file.under(ROOT);
    for (Scope scope : List.of(CLIENT, PRODUCER, CONSUMER)) {
      keys.forEach(key -> named(key, scope));
      for (FileKey key : keys) {
        SpringKeys.under(key, prefix(scope) + ".properties")
            .ifPresent(name -> property(key, scope, name));
      }
    }
    jaas();
    file.under(ROOT + ".admin")
        .forEach(key -> reading.leaveOut(key, "mqlab has its own admin client"));
    file.under(ROOT + ".listener")
        .forEach(key -> reading.override(key, "mqlab polls, processes and then commits by itself"));
    client.consumerDefaults(setting -> key(CONSUMER, setting), "read_uncommitted");
    // The listener container turns it off, unless the file speaks of it.
    reading.byDefault(key(CONSUMER, "enable.auto.commit"), CONSUMER, "enable.auto.commit", "false");
  }

  private void named(FileKey key, Scope scope) {
    Optional<Property> property =
        propertiesOf(scope)
            .filter(it -> SpringKeys.is(key, prefix(scope) + "." + it.name()))
            .findFirst();
    List<String> names = propertiesOf(scope).map(Property::name).toList();
    String rest = SpringKeys.under(key, prefix(scope)).orElse("");
    if (property.isPresent()) {
      String setting = property.get().setting();
      if (key.value().isEmpty()) {
        reading.leaveOut(key, "it has no value");
      } else if (setting.endsWith(".location")) {
        client.put(key, scope, setting, text -> file.location(key).toString());
      } else {
        client.put(key, scope, setting, property.get().meaning());
      }
    } else if (SpringKeys.is(key, prefix(scope) + ".ssl.bundle")) {
      bundle(key, scope);
    } else if (scope != CLIENT
        && !rest.contains(".")
        && Names.resemblesAny(rest, names)
        && Names.resemblesAny(StrayKeys.dotted(rest), StrayKeys.MATTER)) {
      reading.refuseTypo(key, rest, names);
    }
  }

  private void property(FileKey key, Scope scope, String name) {
    if (scope == CLIENT && name.equals(ISOLATION)) {
      reading.override(key, "Spring Boot sets it again, from " + key(CONSUMER, ISOLATION));
    } else {
      client.putProperty(key, scope, name);
    }
  }

  private void bundle(FileKey named, Scope scope) {
    if (!client.logsIn(List.of(named))) {
      return;
    }
    Map<String, FileKey> parts = SpringKeys.bundle(file.keys(), file.value(named));
    if (parts.isEmpty()) {
      reading.refuse(named, null, "The file has no such bundle under spring.ssl.bundle.");
      return;
    }
    reading.translate(named, scope + ".ssl", null);
    Pem stores = new Pem(file, scope);
    for (Map.Entry<String, FileKey> part : parts.entrySet()) {
      FileKey key = part.getValue();
      String setting = part.getKey().replaceFirst("pem|jks", "ssl");
      switch (part.getKey()) {
        case "pem.truststore.certificate" -> stores.trust(key);
        case "pem.keystore.certificate" -> stores.certificate(key);
        case "pem.keystore.privatekey" -> stores.privateKey(key);
        case "pem.keystore.privatekeypassword", "jks.key.password" ->
            client.put(key, scope, "ssl.key.password", TEXT);
        case "jks.keystore.location", "jks.truststore.location" ->
            client.put(key, scope, setting, it -> file.location(key).toString());
        case "jks.keystore.password",
            "jks.truststore.password",
            "jks.keystore.type",
            "jks.truststore.type",
            "jks.protocol",
            "pem.protocol" ->
            client.put(key, scope, setting, TEXT);
        case "pem.reloadonupdate", "jks.reloadonupdate" ->
            reading.leaveOut(key, "a run reads it once");
        default ->
            reading.refuse(key, null, "mqlab cannot pass this part of a bundle to the client.");
      }
    }
  }

  /** Spring installs this login for the whole JVM, so a client's own comes first. */
  private void jaas() {
    List<FileKey> keys = file.under(ROOT + ".jaas");
    if (!client.logsIn(keys)) {
      return;
    }
    Optional<FileKey> enabled =
        jaasKey("enabled").filter(key -> SpringKeys.flag(file.value(key)).equals("true"));
    if (enabled.isEmpty() || reading.value(CLIENT, Jaas.SETTING).isPresent()) {
      keys.forEach(
          key -> reading.leaveOut(key, "it is not enabled, or " + Jaas.SETTING + " is set"));
      return;
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (FileKey key : keys) {
      SpringKeys.under(key, ROOT + ".jaas.options")
          .ifPresent(name -> options.put(name, file.value(key)));
    }
    Jaas.apply(
        reading,
        keys,
        Jaas.line(
            jaasKey("login-module").map(file::value).orElse(Jaas.KERBEROS),
            jaasKey("control-flag").map(file::value).orElse("required").toLowerCase(Locale.ROOT),
            options));
  }

  private Optional<FileKey> jaasKey(String name) {
    return file.keys().stream()
        .filter(key -> SpringKeys.is(key, ROOT + ".jaas." + name))
        .findFirst();
  }
}
