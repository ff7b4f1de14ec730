package io.mqlab.kafka.files;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What the user's files say of a cluster, whatever their format. */
final class DescribedCluster {
  static final String LAST_WITH_ZOOKEEPER = "3.9.2";
  static final String KRAFT =
      "This cluster uses ZooKeeper. mqlab starts KRaft, with a controller for each ZooKeeper node.";

  /** A number, and the keys that it comes from. It is 0 if the files do not say. */
  record Count(int value, List<FileKey> from) {
    static final Count UNKNOWN = new Count(0, List.of());

    static Count of(FileKey key) {
      if (!key.value().matches("\\d{1,6}")) {
        throw key.problem("must be a whole number.");
      }
      return new Count(Integer.parseInt(key.value()), List.of(key));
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
}
