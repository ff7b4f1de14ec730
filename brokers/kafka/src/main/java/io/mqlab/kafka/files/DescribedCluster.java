package io.mqlab.kafka.files;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.NodeSettings;
import io.mqlab.ability.settings.NodeSettings.Default;
import io.mqlab.api.Version;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user's files say of a cluster, whatever their format. */
final class DescribedCluster {
  static final String MIN_ISR = "min.insync.replicas";
  static final String UNCLEAN = "unclean.leader.election.enable";
  static final String REPLICAS = "default.replication.factor";
  static final String OFFSETS = "offsets.topic.replication.factor";
  static final String AUTO_CREATE = "auto.create.topics.enable";
  private static final Map<String, Default> DEFAULTS =
      Map.of(
          MIN_ISR,
          new Default("1", true),
          UNCLEAN,
          new Default("false", false),
          REPLICAS,
          new Default("1", true),
          AUTO_CREATE,
          new Default("true", false),
          OFFSETS,
          new Default("3", true),
          "log.flush.interval.messages",
          new Default("9223372036854775807", false));

  /** A number, and the keys that it comes from. It is 0 if the files do not say. */
  record Count(int value, List<FileKey> from) {
    static final Count UNKNOWN = new Count(0, List.of());

    static Count of(FileKey key) {
      return new Count(Integer.parseInt(key.require("\\d{1,6}", "a whole number")), List.of(key));
    }

    Count or(Optional<FileKey> key) {
      return value > 0 ? this : key.map(Count::of).orElse(this);
    }

    Count plus(Count other) {
      List<FileKey> both = new ArrayList<>(from);
      both.addAll(other.from);
      return new Count(value + other.value, both);
    }

    void ifKnown(Consumer<Count> action) {
      if (value > 0) {
        action.accept(this);
      }
    }
  }

  /** A topic, with all the keys that declare it. */
  record Topic(
      String name,
      Count partitions,
      Count replicas,
      Map<String, FileKey> config,
      List<FileKey> keys) {
    /** One that no file declares, so that it has the cluster's settings. */
    static Topic usual(String name, Count replicas) {
      return new Topic(name, Count.UNKNOWN, replicas, Map.of(), List.of());
    }

    Optional<String> value(String setting) {
      return Optional.ofNullable(config.get(setting)).map(FileKey::value);
    }
  }

  /** Each node's settings, by name. */
  final List<Map<String, FileKey>> brokerSettings = new ArrayList<>();

  final List<Map<String, FileKey>> controllerSettings = new ArrayList<>();

  /** Every key that is meant as a broker's setting, with that setting's name. */
  final Map<FileKey, String> keys = new LinkedHashMap<>();

  final List<Topic> topics = new ArrayList<>();
  final List<FileKey> ephemeral = new ArrayList<>();

  /** What a run makes of the keys that are no settings. These are told last. */
  final List<Consumer<ClusterReading>> remarks = new ArrayList<>();

  /** A key of the file that has the brokers' settings, and what leads their names there. */
  Optional<FileKey> home = Optional.empty();

  String prefix = "";
  Optional<FileKey> version = Optional.empty();
  Count brokers = Count.UNKNOWN;

  /** Otherwise there are at least so many. */
  boolean brokersStated;

  /** None, if every broker is a controller and no other node is. */
  Count controllers = Count.UNKNOWN;

  int mostReplicas;
  boolean zooKeeper;
  private @Nullable NodeSettings settings;

  /** The nodes' settings as one. Ask only when all the files are read. */
  NodeSettings settings() {
    if (settings == null) {
      settings = NodeSettings.of(brokerSettings, controllerSettings, DEFAULTS);
    }
    return settings;
  }

  Count replicas(Topic topic) {
    Count stated = topic.replicas().or(settings().key(REPLICAS));
    return stated.value() > 0 ? stated : new Count(1, List.of());
  }

  /** Unless the files count them, there are enough for every replication factor. */
  int brokers() {
    return brokersStated
        ? brokers.value()
        : Stream.of(
                brokers.value(),
                number(REPLICAS),
                number(OFFSETS),
                mostReplicas,
                Count.UNKNOWN
                    .or(settings().key("transaction.state.log.replication.factor"))
                    .value())
            .reduce(1, Math::max);
  }

  String setting(Topic topic, String name) {
    return topic.value(name).orElse(settings().value(name));
  }

  int number(String name) {
    return Integer.parseInt(settings().value(name));
  }

  Optional<Version> version() {
    return version.flatMap(it -> Version.parse(it.value()));
  }
}
