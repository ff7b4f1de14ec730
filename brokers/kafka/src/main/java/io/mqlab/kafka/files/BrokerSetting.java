package io.mqlab.kafka.files;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Io;
import io.mqlab.api.Names;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * Which settings of a user's file reach a started node. Only listed ones do, so that no file can
 * point a node at an address, a folder or a class.
 */
public final class BrokerSetting {
  static final Pattern LAYOUT =
      Pattern.compile(
          "(advertised\\.)?(listeners|port|host\\.name)|(metadata\\.)?log\\.dirs?|process\\.roles"
              + "|(node|broker)\\.id.*|broker\\.rack|.*\\.listener\\.names?|listener\\..*|zookeeper\\..*"
              + "|controller\\.quorum\\.(voters|bootstrap\\.servers)");

  private static final Pattern COUNTS =
      Pattern.compile(".*(replicas|replication\\.factor|partitions)");
  private static final Pattern DELIVERY =
      Pattern.compile(".*(replica|unclean|flush|retention|cleanup|partitions|min\\.isr).*");

  /** What Kafka takes for each setting that is text, by {@link #topicName}. */
  private static final Map<String, String> WORDS =
      Map.of(
          "compression.type", "uncompressed, producer, gzip, snappy, lz4 or zstd",
          "cleanup.policy", "delete, compact or a list of both",
          "message.timestamp.type", "CreateTime or LogAppendTime",
          "group.coordinator.rebalance.protocols",
              "classic, consumer, share, streams or a list of them");

  private static final Map<String, ConfigDef.Type> TYPES = types();

  private BrokerSetting() {}

  static Set<String> names() {
    return TYPES.keySet();
  }

  /** Whether a template or a config provider supplies the value. */
  static boolean isReference(FileKey key) {
    return key.value().matches("(?s).*(\\$|\\{\\{|<%).*");
  }

  /** Refuses a value with which the broker would not start. The message does not quote it. */
  static void check(String name, FileKey key) {
    ConfigDef.Type type = TYPES.get(name);
    if (type == null || (isReference(key) && !DELIVERY.matcher(name).matches())) {
      return;
    }
    boolean count = COUNTS.matcher(name).matches();
    if (!parses(name, key.value(), type) || (count && !key.value().matches("[1-9]\\d{0,5}"))) {
      String form =
          switch (type) {
            case BOOLEAN -> "true or false";
            case STRING -> words(name);
            default -> count ? "a whole number, from 1" : "a number in plain digits";
          };
      throw key.problem(
          isReference(key)
              ? "is filled in elsewhere, and it bears on delivery. Write its value."
              : "must be "
                  + form
                  + (key.value().contains("#") ? ", and a comment needs a line of its own." : "."));
    }
  }

  static void leaveOut(String name, FileKey key, ClusterReading run) {
    if (LAYOUT.matcher(name).matches()) {
      run.override(key, "mqlab lays out the nodes' addresses and files");
    } else if (name.matches(
        "(ssl|sasl|security|authorizer|principal|super|allow|delegation)\\..*")) {
      run.leaveOut(key, "mqlab's nodes have no logins; --tls gives them TLS");
    } else if (name.matches(".*(class|reporter|provider|remote\\.|rsm\\.|rlmm\\.|local\\.ret).*")) {
      run.leaveOut(key, "mqlab's nodes have no plug-ins and no remote storage");
    } else {
      run.leaveOut(key, whyUnknown(name, names()));
    }
  }

  static String whyUnknown(String name, Set<String> known) {
    return !known.contains(name) && Names.resemblesAny(name, known)
        ? "Kafka ignores it too; is it misspelt?"
        : "mqlab passes on only the settings of Kafka 4.4 that its runs can use";
  }

  /** The names that Kafka reads before this one, if it is in hours or minutes. */
  static Stream<String> finerThan(String name) {
    return Stream.of(
            name.replaceFirst("\\.(hours|minutes)$", ".ms"),
            name.replaceFirst("\\.hours$", ".minutes"))
        .filter(finer -> !finer.equals(name) && TYPES.containsKey(finer));
  }

  /** The topic's setting of which this is the default. */
  public static String topicName(String name) {
    return name.replaceFirst("^log\\.(cleaner\\.)?", "")
        .replaceFirst("\\.(hours|minutes)$", ".ms")
        .replaceFirst("^roll\\.", "segment.")
        .replaceFirst("^flush\\.interval\\.", "flush.")
        .replace("message.max.bytes", "max.message.bytes");
  }

  /** The broker's setting that is the default of this one of a topic, if there is one. */
  public static Optional<String> defaultOf(String ofTopic) {
    return names().stream()
        .filter(name -> topicName(name).equals(ofTopic) && !name.matches(".*\\.(hours|minutes)"))
        .sorted()
        .findFirst();
  }

  private static boolean parses(String name, String value, ConfigDef.Type type) {
    try {
      return ConfigDef.parseType(name, value, type) != null
          && (type != ConfigDef.Type.STRING || isAmong(words(name), value));
    } catch (ConfigException quotesTheValue) {
      return false;
    }
  }

  private static String words(String name) {
    return Objects.requireNonNull(WORDS.get(topicName(name)));
  }

  /** In any letter case, as older releases take some. A list may be empty. */
  private static boolean isAmong(String words, String value) {
    String one = "(" + words.replaceFirst(" or a list.*", "").replaceAll(", | or ", "|") + ")";
    return value
        .strip()
        .matches(words.contains("a list") ? "(?i)(" + one + " *(, *|$))*" : "(?i)" + one);
  }

  private static Map<String, ConfigDef.Type> types() {
    Properties byType = new Properties();
    Failable.accept(
        byType::load,
        new StringReader(Io.resourceText(BrokerSetting.class, "broker-settings.properties")));
    Map<String, ConfigDef.Type> types = new HashMap<>();
    for (String type : byType.stringPropertyNames()) {
      for (String name : byType.getProperty(type).split(" +", -1)) {
        types.put(name, ConfigDef.Type.valueOf(type));
      }
    }
    return types;
  }
}
