package io.mqlab.kafka.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.kafka.settings.SettingRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/** Takes a file's keys under the Java client's names, and sets aside what a run must not use. */
public final class JavaClient {
  private static final Set<String> PRODUCER = ProducerConfig.configNames();
  private static final Set<String> CONSUMER = ConsumerConfig.configNames();
  public static final Map<String, ConfigDef.ConfigKey> KNOWN = known();

  private static final String JAAS_FILE = "java.security.auth.login.config";
  // Ciphers and protocols are not among these, since they also bear on --tls.
  private static final Pattern LOGIN =
      Pattern.compile(
          "(security|sasl)\\..*|ssl\\.(?!protocol|enabled\\.protocols|cipher\\.suites).*|"
              + JAAS_FILE);
  private static final Set<String> CLASS_LISTS =
      Set.of(
          "partitioner.class",
          "interceptor.classes",
          "metric.reporters",
          "partition.assignment.strategy");
  // Kafka 4 has lost two of its partitioners.
  private static final Pattern KAFKAS_OWN =
      Pattern.compile(
          "(org\\.apache\\.kafka\\.(?![\\w.]*(Default|UniformSticky)Partitioner)[\\w.]++[, ]*+)*+");
  private static final Pattern READS_FURTHER_KEYS =
      Pattern.compile("(sasl|ssl)\\..*\\.class|(security|config)\\.providers");

  final AppFile file;
  final FileReading reading;
  private final List<PlainKey> unknown = new ArrayList<>();
  private boolean hasOwnClasses;

  JavaClient(AppFile file) {
    this.file = file;
    this.reading = file.reading();
  }

  private static Map<String, ConfigDef.ConfigKey> known() {
    Map<String, ConfigDef.ConfigKey> all =
        new HashMap<>(AdminClientConfig.configDef().configKeys());
    all.putAll(ConsumerConfig.configDef().configKeys());
    all.putAll(ProducerConfig.configDef().configKeys());
    return Map.copyOf(all);
  }

  static boolean knows(String name) {
    return KNOWN.containsKey(name);
  }

  /** The one kind of client that has the setting, or else all. */
  public static Scope owner(String name) {
    return PRODUCER.contains(name) == CONSUMER.contains(name)
        ? Scope.CLIENT
        : PRODUCER.contains(name) ? Scope.PRODUCER : Scope.CONSUMER;
  }

  /** A key that the application hands to the client as it is, so that its name may be anything. */
  void putProperty(FileKey key, Scope scope, String name) {
    if (name.equals(JAAS_FILE)) {
      if (logsIn(List.of(key)) && reading.value(scope, Jaas.SETTING).isEmpty()) {
        reading.apply(key, scope, Jaas.SETTING, Jaas.entry(file.location(key)));
      }
    } else if (knows(name) || name.startsWith("config.providers.")) {
      put(key, scope, name, UnaryOperator.identity());
    } else if (Names.resemblesAny(name, file.isSprings() ? StrayKeys.MATTER : KNOWN.keySet())) {
      reading.refuseTypo(key, name, KNOWN.keySet());
    } else {
      unknown.add(new PlainKey(key, scope, name, false));
    }
  }

  /** Puts the key in force. Its value is looked at only if it is needed. */
  void put(FileKey key, Scope scope, String name, UnaryOperator<String> meaning) {
    Scope owner = owner(name);
    Optional<String> mqlabs = file.run().flatMap(run -> whyOverridden(name, run));
    if (scope != Scope.CLIENT && owner != Scope.CLIENT && scope != owner) {
      reading.leaveOut(key, "a " + scope + " has no such setting");
    } else if (mqlabs.isPresent()) {
      reading.override(key, mqlabs.get());
    } else {
      if (!LOGIN.matcher(name).matches() && !name.matches("config\\..*|.*\\.(id|rack)")) {
        key.requireOneValue();
      }
      String value = meaning.apply(file.value(key));
      if (CLASS_LISTS.contains(name) && !KAFKAS_OWN.matcher(value).matches()) {
        reading.override(key, "mqlab's messages pass only through Kafka's own classes");
      } else {
        hasOwnClasses |= READS_FURTHER_KEYS.matcher(name).matches();
        reading.apply(key, owner == Scope.CLIENT ? scope : owner, name, value);
      }
    }
    if (name.equals("transactional.id") && file.run().filter(Scenario::queues).isPresent()) {
      reading.note("The run sends outside transactions. --workload transactions tests those.");
    }
  }

  private static Optional<String> whyOverridden(String name, Scenario run) {
    if (run.startsCluster() && LOGIN.matcher(name).matches()) {
      return Optional.of("the cluster that mqlab starts has no logins");
    }
    return name.equals("client.id")
        ? Optional.of("the application keeps its quota")
        : Optional.ofNullable(SettingRules.RESERVED_CLIENT.get(name));
  }

  /** Whether the clients will reach the user's own cluster. If not, it sets these keys aside. */
  boolean logsIn(List<FileKey> keys) {
    Optional<String> why =
        file.run().isEmpty()
            ? Optional.of("a check logs in nowhere")
            : whyOverridden(Jaas.SETTING, file.run().get());
    why.ifPresent(reason -> keys.forEach(key -> reading.override(key, reason)));
    return why.isEmpty();
  }

  /** Kafka's own, where mqlab would choose safer ones. */
  void consumerDefaults() {
    consumerDefaults(UnaryOperator.identity(), "read_uncommitted");
  }

  void consumerDefaults(UnaryOperator<String> spelling, String isolation) {
    reading.byDefault(
        spelling.apply("isolation.level"), Scope.CONSUMER, "isolation.level", isolation);
    // The transformers of the other workload must start where their input does.
    if (file.run().map(Scenario::queues).orElse(true)) {
      reading.byDefault(
          spelling.apply("auto.offset.reset"), Scope.CONSUMER, "auto.offset.reset", "latest");
    }
  }

  Settings finish(String format) {
    new StrayKeys(file).refuseThoseThatMatter();
    for (PlainKey key : unknown) {
      FileKey written = key.written();
      boolean springs = !format.equals(KafkaFormats.SPRING) && file.isSprings();
      if (hasOwnClasses && !springs && !reading.knows(written)) {
        reading.handOver(written, key.scope(), key.name(), file.value(written));
      }
    }
    return reading.finish(format, "no setting of Kafka's clients");
  }
}
