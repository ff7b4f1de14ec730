package io.mqlab.kafka.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.release.LoadedLibrary;
import io.mqlab.kafka.transactions.TransactionWorkload;
import io.mqlab.kafka.wire.WireRules;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.TopicConfig;

/** Which of the user's settings are accepted. Kafka itself ignores a name that it does not know. */
public final class SettingRules {
  /** mqlab's own consumer setting: what an application decides in its code. */
  public static final String COMMIT_FIRST = "commit.before.processing";

  /** Client settings that mqlab chooses itself, with the reason. A file's are overridden. */
  public static final Map<String, String> RESERVED_CLIENT =
      Map.of(
          "bootstrap.servers", "the target names the brokers",
          "bootstrap.controllers", "the target names the brokers",
          "group.id", "mqlab reads only in groups of its own, so as not to move yours",
          "group.instance.id", "mqlab's consumers cannot share one id",
          "transactional.id", "it would fence the producer that uses this id",
          "allow.auto.create.topics", "mqlab creates only topics of its own",
          "key.serializer", "mqlab sends bytes",
          "value.serializer", "mqlab sends bytes",
          "key.deserializer", "mqlab reads bytes",
          "value.deserializer", "mqlab reads bytes");

  // These would open a broker to other machines, move its files, or break up the cluster.
  private static final Pattern RESERVED_BROKER =
      Pattern.compile(
          "(advertised\\.)?listeners|(metadata\\.)?log\\.dirs?|(node|broker)\\.id|process\\.roles"
              + "|controller\\.(quorum\\.(voters|bootstrap\\.servers)|listener\\.names)"
              + "|inter\\.broker\\.listener\\.name|listener\\.security\\.protocol\\.map"
              + "|zookeeper\\.connect");

  private static final ConfigDef OWN_CONSUMER =
      new ConfigDef()
          .define(COMMIT_FIRST, ConfigDef.Type.BOOLEAN, false, ConfigDef.Importance.LOW, "");
  private static final Pattern OF_THE_ACTIVE_CONTROLLER =
      Pattern.compile(
          "unclean\\.leader\\..*|broker\\.session\\.timeout\\.ms|auto\\.leader\\..*|leader\\.imbalance\\..*");

  private SettingRules() {}

  public static void check(Scenario scenario) {
    scenario.settings().check(setting -> check(setting, scenario));
    if (GroupProtocol.of(scenario) == GroupProtocol.SHARE) {
      ShareRules.check(scenario);
    }
    try {
      ClientSettings clients = new ClientSettings(scenario, "localhost:9092", "mqlab");
      Map<String, String> inForce = clients.inForce(new LoadedLibrary());
      if (!scenario.queues()) {
        TransactionWorkload.check(scenario, inForce);
      }
      if (scenario.client() == ClientKind.WIRE) {
        WireRules.check(clients.producer(), scenario.settings());
      }
    } catch (KafkaException e) {
      throw new BadInputException("the client settings do not fit together: " + e.getMessage(), e);
    }
  }

  private static void check(Setting setting, Scenario scenario) {
    ConfigDef producer = ProducerConfig.configDef();
    ConfigDef consumer = ConsumerConfig.configDef();
    switch (setting.scope()) {
      case PRODUCER -> checkClient(setting, producer);
      case CONSUMER -> checkClient(setting, consumer, OWN_CONSUMER);
      case CLIENT -> checkClient(setting, producer, consumer, AdminClientConfig.configDef());
      case TOPIC -> checkTopic(setting, scenario);
      case BROKER -> checkBroker(setting, scenario);
    }
  }

  private static void checkBroker(Setting setting, Scenario scenario) {
    refuseIf(
        RESERVED_BROKER.matcher(setting.key()).matches(),
        setting.name() + " cannot be set: mqlab lays out the nodes' addresses and files.");
    refuseIf(
        setting.key().equals("broker.rack") && scenario.cluster().zones().count() > 0,
        setting.name()
            + " cannot be set on a cluster with zones, where each node's rack is its zone.");
    refuseIf(
        setting.node() != null && setting.key().equals("min.insync.replicas"),
        setting.name()
            + " would have no effect: the topic's value, or the cluster's, stands over it. Set"
            + " topic.min.insync.replicas.");
    String node = setting.node();
    if (node != null) {
      refuseIf(
          OF_THE_ACTIVE_CONTROLLER.matcher(setting.key()).matches(),
          "%s would count only while %s is the active controller. Set broker.%s."
              .formatted(setting.name(), node, setting.key()));
      refuseIf(
          scenario.cluster().controllerNames().contains(node)
              && setting.key().matches("(log|replica)\\..*"),
          "%s would have no effect: %s is only a controller, and holds no replica."
              .formatted(setting.name(), node));
    }
  }

  private static void checkClient(Setting setting, ConfigDef... definitions) {
    String key = setting.key();
    refuseIf(
        RESERVED_CLIENT.containsKey(key),
        key + " cannot be set: " + RESERVED_CLIENT.get(key) + ".");
    Map<String, ConfigDef.ConfigKey> known = new HashMap<>();
    Stream.of(definitions).forEach(definition -> known.putAll(definition.configKeys()));
    ConfigDef.ConfigKey definition = known.get(key);
    if (definition != null) {
      checkValue(setting, definition);
    } else if (!key.startsWith("config.providers") && !setting.borrowed()) {
      throw Names.unknown(setting.scope() + " setting", key, known.keySet());
    }
  }

  private static void checkValue(Setting setting, ConfigDef.ConfigKey definition) {
    if (setting.key().equals(GroupProtocol.KEY) && setting.value().equalsIgnoreCase("share")) {
      return;
    }
    if (setting.value().startsWith("${")) {
      return; // One of Kafka's config providers fills it in.
    }
    try {
      Object value = ConfigDef.parseType(setting.key(), setting.value(), definition.type);
      if (definition.validator != null) {
        definition.validator.ensureValid(setting.key(), value);
      }
    } catch (ConfigException e) {
      boolean lacking = definition.type == ConfigDef.Type.CLASS;
      throw new BadInputException(
          Causes.rootMessage(e).replaceFirst("\\.?$", ".")
              + (lacking ? " Give its jar to --client-jar." : ""),
          e);
    } catch (LinkageError e) {
      throw ClientErrors.unloadable(e);
    }
  }

  private static void checkTopic(Setting setting, Scenario scenario) {
    if (setting.key().equals(ReplicaAssignment.KEY)) {
      ReplicaAssignment.check(setting.value(), scenario);
      return;
    }
    boolean started = scenario.startsCluster();
    Set<String> known = topicSettingNames();
    // A vendor's brokers have further settings, and themselves refuse any that they lack.
    if (!known.contains(setting.key()) && (started || Names.resemblesAny(setting.key(), known))) {
      throw Names.unknown("topic setting", setting.key(), known);
    }
  }

  public static Set<String> topicSettingNames() {
    Set<String> names = new HashSet<>();
    names.add("leader.replication.throttled.replicas");
    names.add("follower.replication.throttled.replicas");
    for (Field field : TopicConfig.class.getFields()) {
      if (field.getName().endsWith("_CONFIG")) {
        names.add((String) Failable.apply(field::get, null));
      }
    }
    return names;
  }
}
