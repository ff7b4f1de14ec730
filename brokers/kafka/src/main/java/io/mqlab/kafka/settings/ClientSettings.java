package io.mqlab.kafka.settings;

import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.Address;
import io.mqlab.api.Version;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.release.ClientLibrary;
import io.mqlab.kafka.release.LoadedLibrary;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The properties of each client: mqlab's defaults, then the user's, then what mqlab must own. */
public record ClientSettings(Scenario scenario, String bootstrapServers, String runName) {

  /** The names of the settings that make up a login. */
  public static final String LOGIN = "(ssl|sasl|security)\\..*";

  private static final Map<String, String> SHORT_CONNECTS =
      Map.of(
          "socket.connection.setup.timeout.ms", "1000",
          "socket.connection.setup.timeout.max.ms", "2000");
  // Shown in the report even where they are Kafka's defaults, since they decide speed and safety.
  private static final List<String> NOTABLE_PRODUCER =
      List.of(
          "acks",
          "enable.idempotence",
          "retries",
          "max.in.flight.requests.per.connection",
          "batch.size",
          "linger.ms",
          "buffer.memory",
          "compression.type",
          "request.timeout.ms",
          "delivery.timeout.ms",
          "security.protocol");
  private static final List<String> NOTABLE_CONSUMER =
      List.of(
          "enable.auto.commit",
          "isolation.level",
          "group.protocol",
          "fetch.min.bytes",
          "fetch.max.wait.ms",
          "max.poll.records");

  public static ClientSettings of(Scenario scenario, List<Address> brokers, String runName) {
    return new ClientSettings(scenario, StringUtils.join(brokers, ','), runName);
  }

  /** A client id that the user gave stays as it is, since quotas go by it. */
  public Map<String, Object> named(Map<String, Object> settings, String client) {
    settings.putIfAbsent("client.id", runName + "-" + client);
    return settings;
  }

  public boolean confirmsSends() {
    return !"0".equals(producer().get("acks"));
  }

  public Map<String, Object> producer() {
    Map<String, Object> settings = givenFor(Scope.PRODUCER, ProducerConfig.configNames());
    if (scenario.mode() == Mode.VERIFY) {
      // Most often a producer has one send in flight, so there is nothing to wait for.
      settings.putIfAbsent("linger.ms", "0");
    }
    if (shortTimeouts()) {
      SHORT_CONNECTS.forEach(settings::putIfAbsent);
      // Kafka demands delivery >= linger + request, so ours give way to the user's.
      long linger = number(settings, "linger.ms", 5);
      long room = number(settings, "delivery.timeout.ms", Long.MAX_VALUE) - linger;
      settings.putIfAbsent("request.timeout.ms", String.valueOf(Math.max(1, Math.min(2000, room))));
      long least = linger + number(settings, "request.timeout.ms", 2000);
      settings.putIfAbsent("delivery.timeout.ms", String.valueOf(Math.max(5000, least)));
      settings.putIfAbsent("max.block.ms", "5000");
    }
    settings.put("key.serializer", ByteArraySerializer.class.getName());
    settings.put("value.serializer", ByteArraySerializer.class.getName());
    if (releaseBefore(3, 0)) {
      // Before 3.0 these had unsafe defaults, and every release is to be asked for the same
      // promise.
      Map<String, String> usual = new LoadedLibrary().inForce(Scope.PRODUCER, settings);
      Stream.of("acks", "enable.idempotence").forEach(it -> settings.put(it, usual.get(it)));
    }
    return settings;
  }

  /** A producer for mqlab's own single messages: the user's connection, with acks=all. */
  public Map<String, Object> probeProducer(Duration wait, boolean retries) {
    Map<String, Object> settings = producer();
    int millis = (int) Math.max(1000, Math.min(wait.toMillis(), 600_000));
    settings.remove("partitioner.class");
    settings.put("acks", "all");
    settings.put("enable.idempotence", "false");
    settings.put("retries", retries ? Integer.MAX_VALUE : 0);
    settings.put("linger.ms", 0);
    settings.put("max.block.ms", millis);
    settings.put("request.timeout.ms", Math.min(5000, millis));
    settings.put("delivery.timeout.ms", millis);
    return settings;
  }

  public Map<String, Object> consumer(int group) {
    Map<String, Object> settings = reader();
    settings.put("group.id", groupId(group));
    if (!scenario.queues()) {
      // The most inputs in one transaction.
      settings.putIfAbsent("max.poll.records", "10");
    }
    if (sharesRecords()) {
      settings.keySet().removeAll(ShareRules.OF_OTHER_GROUPS);
      settings.remove(GroupProtocol.KEY);
      settings.putIfAbsent("share.acknowledgement.mode", "explicit");
    }
    if (shortTimeouts() && GroupProtocol.of(scenario) == GroupProtocol.CLASSIC) {
      settings.putIfAbsent("session.timeout.ms", "6000");
      settings.putIfAbsent("heartbeat.interval.ms", "500");
    }
    return settings;
  }

  /** A consumer in no group, for the last read. */
  public Map<String, Object> lastReader() {
    Map<String, Object> settings = reader();
    settings.keySet().removeIf(key -> key.matches("(group\\.|share\\.|fetch\\.m).*"));
    settings.put("enable.auto.commit", "false");
    settings.put("auto.offset.reset", "earliest");
    settings.put("max.poll.records", 10_000);
    return settings;
  }

  public Map<String, Object> admin() {
    // Credentials may have been given for one kind of client only.
    Map<String, Object> settings = new HashMap<>();
    settings.putAll(givenFor(Scope.CONSUMER, AdminClientConfig.configNames()));
    settings.putAll(givenFor(Scope.PRODUCER, AdminClientConfig.configNames()));
    settings.keySet().removeIf(key -> !key.matches(LOGIN));
    settings.putAll(givenFor(Scope.CLIENT, AdminClientConfig.configNames()));
    settings.putAll(SHORT_CONNECTS);
    settings.put("socket.connection.setup.timeout.max.ms", "8000");
    settings.put("request.timeout.ms", "5000");
    settings.put("default.api.timeout.ms", "60000");
    settings.remove("retries");
    return settings;
  }

  /** Whether the consumers form share groups. */
  public boolean sharesRecords() {
    return GroupProtocol.of(scenario) == GroupProtocol.SHARE;
  }

  /** Before 4.1, only a static member can be ended without a goodbye to its group, as by a kill. */
  public boolean needsStaticMembers() {
    return scenario.faults().needs(FaultKind.Need.KILL_CONSUMER) && releaseBefore(4, 1);
  }

  private boolean releaseBefore(int major, int minor) {
    return scenario
        .clientRelease()
        .filter(it -> Version.isBefore(it.version(), major, minor))
        .isPresent();
  }

  public boolean commitsFirst() {
    return Boolean.parseBoolean(
        scenario.settings().in(Scope.CONSUMER).get(SettingRules.COMMIT_FIRST));
  }

  public String groupId(int group) {
    return RunNames.group(runName, group);
  }

  public String transactionalId(int transformer) {
    return runName + "-transformer-" + transformer;
  }

  /** What the clients really use, once Kafka has applied its own rules. */
  public Map<String, String> inForce(ClientLibrary library) {
    Map<String, String> shown = new TreeMap<>();
    Map<String, Object> producer = producer();
    Map<String, Object> consumer = consumer(0);
    if (sharesRecords()) {
      // The class that tells the rest refuses these.
      List.copyOf(consumer.keySet()).stream()
          .filter(key -> key.startsWith("share."))
          .forEach(
              key -> shown.put(Scope.CONSUMER + "." + key, String.valueOf(consumer.remove(key))));
    }
    show(Scope.PRODUCER, producer, library, NOTABLE_PRODUCER, shown);
    show(Scope.CONSUMER, consumer, library, NOTABLE_CONSUMER, shown);
    if (commitsFirst()) {
      shown.put(Scope.CONSUMER + "." + SettingRules.COMMIT_FIRST, "true");
    }
    if (sharesRecords()) {
      ShareRules.OF_OTHER_GROUPS.forEach(key -> shown.remove(Scope.CONSUMER + "." + key));
      shown.put(Scope.CONSUMER + "." + GroupProtocol.KEY, "share");
    }
    shown.replace("producer.acks", "-1", "all");
    return shown;
  }

  private static void show(
      Scope scope,
      Map<String, Object> given,
      ClientLibrary library,
      List<String> notable,
      Map<String, String> shown) {
    Map<String, String> values = library.inForce(scope, given);
    for (String key : Stream.concat(notable.stream(), given.keySet().stream()).toList()) {
      if (values.get(key) != null && !SettingRules.RESERVED_CLIENT.containsKey(key)) {
        shown.put(scope + "." + key, values.get(key));
      }
    }
  }

  private Map<String, Object> reader() {
    Map<String, Object> settings = givenFor(Scope.CONSUMER, ConsumerConfig.configNames());
    settings.remove(SettingRules.COMMIT_FIRST);
    settings.putIfAbsent("auto.offset.reset", "earliest");
    if (!scenario.queues()) {
      settings.putIfAbsent("isolation.level", "read_committed");
      settings.putIfAbsent("enable.auto.commit", "false");
    }
    if (shortTimeouts()) {
      SHORT_CONNECTS.forEach(settings::putIfAbsent);
      long fetchWait = number(settings, "fetch.max.wait.ms", 500);
      settings.putIfAbsent("request.timeout.ms", String.valueOf(fetchWait + 2500));
    }
    settings.put("allow.auto.create.topics", "false");
    settings.put("key.deserializer", ByteArrayDeserializer.class.getName());
    settings.put("value.deserializer", ByteArrayDeserializer.class.getName());
    return settings;
  }

  /** The settings for all clients, and over them those for this kind. */
  private Map<String, Object> givenFor(Scope scope, Set<String> understood) {
    Map<String, Object> settings = new HashMap<>(scenario.settings().in(Scope.CLIENT));
    if (scope.isKindOfClient() && !scenario.settings().in(scope).containsKey("security.protocol")) {
      // An application that only sends, or only reads, has a login for that kind alone.
      Scope other = scope == Scope.PRODUCER ? Scope.CONSUMER : Scope.PRODUCER;
      scenario.settings().all().stream()
          .filter(it -> it.scope() == other && it.borrowed() && it.key().matches(LOGIN))
          .forEach(it -> settings.putIfAbsent(it.key(), it.value()));
    }
    settings.putAll(scenario.settings().in(scope));
    // Names that no client knows stay: a login module or a config provider may read them.
    Stream.concat(ProducerConfig.configNames().stream(), ConsumerConfig.configNames().stream())
        .filter(key -> !understood.contains(key))
        .forEach(settings::remove);
    settings.put("bootstrap.servers", bootstrapServers);
    settings.putIfAbsent("enable.metrics.push", "false");
    return settings;
  }

  private boolean shortTimeouts() {
    return scenario.cluster().timeouts().shortened();
  }

  private static long number(Map<String, Object> settings, String key, long fallback) {
    String text = String.valueOf(settings.get(key));
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : fallback;
  }
}
