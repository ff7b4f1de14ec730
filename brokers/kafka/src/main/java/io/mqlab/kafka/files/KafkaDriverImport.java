package io.mqlab.kafka.files;

import io.mqlab.ability.settings.DriverImport;
import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;

/** The OpenMessaging Benchmark's Kafka driver files: four blocks of properties. */
public final class KafkaDriverImport implements DriverImport {
  private static final String REPLICAS = "replicationFactor";
  // Redpanda's drivers are Kafka's client, configured by the same keys.
  private static final String CLASSES =
      "io\\.openmessaging\\.benchmark\\.driver\\.(kafka\\.Kafka(Transaction)?"
          + "|redpanda\\.(swarm\\.|tx\\.)?Redpanda)BenchmarkDriver";
  private static final String BOOTSTRAP = "bootstrap.servers";
  private static final String MIN_ISR = "topic.min.insync.replicas";
  private static final String ASSIGNOR = "partition.assignment.strategy";
  private static final List<Map.Entry<String, Scope>> BLOCKS =
      List.of(
          Map.entry("commonConfig", Scope.CLIENT),
          Map.entry("producerConfig", Scope.PRODUCER),
          Map.entry("consumerConfig", Scope.CONSUMER),
          Map.entry("topicConfig", Scope.TOPIC));
  // The benchmark itself overwrites all but the first, which becomes the target.
  private static final String NOT_SETTINGS =
      "bootstrap\\.servers|group\\.id|(key|value)\\.(de)?serializer";

  @Override
  public String driverClass() {
    return "io.openmessaging.benchmark.driver.kafka.KafkaBenchmarkDriver";
  }

  @Override
  public boolean reads(String driverClass) {
    return driverClass.matches(CLASSES);
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new TreeSet<>(Set.of(REPLICAS));
    BLOCKS.forEach(block -> keys.add(block.getKey()));
    return keys;
  }

  @Override
  public Imported read(DriverFile file, Context context) {
    Entry driver = file.require("driverClass");
    if (driver.text().matches(".*(\\.tx\\.|Transaction).*")) {
      throw new BadInputException(
              ("this driverClass sends in transactions, and mqlab's benchmarks do not. To measure"
                      + " plain sends, write %s.")
                  .formatted(driverClass()))
          .at(driver.place());
    }
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (Map.Entry<String, Scope> block : BLOCKS) {
      file.get(block.getKey()).stream()
          .flatMap(entry -> parse(block.getKey(), block.getValue(), entry))
          .forEach(setting -> settings.put(setting.name(), setting));
    }
    Optional<Entry> target = target(settings);
    settings.values().removeIf(setting -> setting.key().matches(NOT_SETTINGS));

    List<String> notes = new ArrayList<>();
    if (context.startsCluster()
        && settings.values().removeIf(it -> it.key().matches("(ssl|sasl|security)\\..*"))) {
      notes.add("The driver's TLS and SASL settings are for its own cluster, and are left out.");
    }
    if (settings.values().stream().anyMatch(setting -> setting.value().contains("{zone.id}"))) {
      notes.add("{zone.id} is not filled in. Give the whole id with --set client.client.id=...");
    }
    fitMinIsr(settings, context, notes);
    spreadTopics(settings, context, file);
    return new Imported(
        target, Optional.of(file.require(REPLICAS)), List.copyOf(settings.values()), notes);
  }

  private static Stream<Setting> parse(String block, Scope scope, Entry entry) {
    String place = entry.place() + ": " + block;
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(entry.text()));
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException(e.getMessage() + " Write a backslash twice.", e).at(place);
    }
    return new TreeSet<>(properties.stringPropertyNames())
        .stream()
            .map(key -> new Setting(scope, key, properties.getProperty(key).strip(), place, false));
  }

  private static Optional<Entry> target(Map<String, Setting> settings) {
    List<Setting> named =
        settings.values().stream().filter(setting -> setting.key().equals(BOOTSTRAP)).toList();
    if (named.stream().map(Setting::value).distinct().count() != 1) {
      return Optional.empty();
    }
    // Kafka's clients accept, and ignore, a protocol before each address.
    String servers = named.get(0).value().replaceAll("\\w+://", "");
    return Optional.of(new Entry("kafka://" + servers, named.get(0).place()));
  }

  /** With fewer replicas than this, older brokers refuse every send. */
  private static void fitMinIsr(
      Map<String, Setting> settings, Context context, List<String> notes) {
    Setting minIsr = settings.get(MIN_ISR);
    int replicas = context.replicas().orElse(Integer.MAX_VALUE);
    if (minIsr != null
        && !context.settings().containsKey(MIN_ISR)
        && minIsr.value().matches("\\d{1,9}")
        && Integer.parseInt(minIsr.value()) > replicas) {
      settings.put(
          MIN_ISR,
          new Setting(Scope.TOPIC, minIsr.key(), String.valueOf(replicas), minIsr.place(), false));
      notes.add(
          "min.insync.replicas is lowered from %s to %s, to fit --replicas."
              .formatted(minIsr.value(), replicas));
    }
  }

  /**
   * The benchmark gives each topic consumers of its own, while an mqlab group reads every topic.
   * Kafka's default assignor would hand partition 0 of all the topics to one consumer.
   */
  private static void spreadTopics(
      Map<String, Setting> settings, Context context, DriverFile driver) {
    Map<String, String> given = new LinkedHashMap<>();
    settings.forEach((name, setting) -> given.put(name, setting.value()));
    given.putAll(context.settings());
    String protocol =
        given.getOrDefault(
            "consumer.group.protocol", given.getOrDefault("client.group.protocol", "classic"));
    if (context.topics() > 1
        && protocol.equalsIgnoreCase("classic")
        && given.keySet().stream().noneMatch(name -> name.endsWith(ASSIGNOR))) {
      String file = driver.path().toString();
      String roundRobin = RoundRobinAssignor.class.getName();
      Setting assignor = new Setting(Scope.CONSUMER, ASSIGNOR, roundRobin, file, false);
      settings.put(assignor.name(), assignor);
    }
  }
}
