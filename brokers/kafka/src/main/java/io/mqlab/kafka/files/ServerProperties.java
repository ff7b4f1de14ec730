package io.mqlab.kafka.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.kafka.files.DescribedCluster.Count;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Reads {@code server.properties}: one file for each node, or one that stands for them all. */
final class ServerProperties {
  private static final Set<String> OF_CLIENTS =
      Stream.of(ProducerConfig.configNames(), ConsumerConfig.configNames())
          .flatMap(Set::stream)
          .collect(Collectors.toSet());

  private static final String OF_OTHER_CLIENTS =
      "(producer|consumer|queue\\.buffering|request\\.required)\\..*|compression\\.codec";
  // librdkafka has some of the broker's names too.
  private static final String SHARED =
      "(ssl|sasl|security|metrics?|config)\\..*|port|host\\.name|message\\.max\\.bytes"
          + "|socket\\.(send|receive)\\.buffer\\.bytes";

  private ServerProperties() {}

  /** An application's file may hold a stray broker setting, and the two share some names. */
  static boolean are(List<FileKey> file) {
    int brokerKeysAhead = 0;
    for (FileKey key : file) {
      String name = key.key();
      boolean broker =
          BrokerSetting.names().contains(name) || BrokerSetting.LAYOUT.matcher(name).matches();
      if (name.matches("bootstrap\\.servers|metadata\\.broker\\.list|group\\.id")) {
        return false;
      }
      boolean client = OF_CLIENTS.contains(name) || (!broker && name.matches(OF_OTHER_CLIENTS));
      if (broker != client && !name.matches(SHARED)) {
        brokerKeysAhead += broker ? 1 : -1;
      }
    }
    return brokerKeysAhead > 0;
  }

  static void read(List<List<FileKey>> files, DescribedCluster cluster) {
    Map<String, FileKey> ids = new HashMap<>();
    Count voters = Count.UNKNOWN;
    int combined = 0;
    for (List<FileKey> file : files) {
      Map<String, FileKey> node = FileKey.byName(file);
      file.forEach(key -> cluster.keys.put(key, key.key()));
      FileKey id = node.getOrDefault("node.id", node.get("broker.id"));
      FileKey twin = id != null && id.value().matches("\\d+") ? ids.put(id.value(), id) : null;
      if (id != null && twin != null) {
        throw id.problem("is the same as at " + twin.place() + ". Give the files of one cluster.");
      }
      FileKey roles = node.get("process.roles");
      boolean broker = roles == null || !roles.value().equals("controller");
      (broker ? cluster.brokerSettings : cluster.controllerSettings).add(node);
      cluster.home = broker && cluster.home.isEmpty() ? Optional.of(file.get(0)) : cluster.home;
      combined += broker && roles != null && roles.value().contains("controller") ? 1 : 0;
      for (String name :
          List.of(
              "controller.quorum.voters",
              "controller.quorum.bootstrap.servers",
              "zookeeper.connect")) {
        FileKey peers = node.get(name);
        int count = peers == null ? 0 : peers.value().split(",", -1).length;
        if (peers != null && count > voters.value()) {
          voters = new Count(count, List.of(peers));
          cluster.zooKeeper = name.startsWith("zookeeper");
        }
      }
    }
    voters.from().forEach(cluster.keys::remove);
    int brokers = cluster.brokerSettings.size();
    int controllers = combined + cluster.controllerSettings.size();
    if (combined > 0 && combined == files.size()) {
      cluster.brokers = new Count(Math.max(brokers, voters.value()), voters.from());
    } else {
      cluster.brokers = new Count(brokers, List.of());
      cluster.controllers = new Count(Math.max(controllers, voters.value()), voters.from());
    }
  }
}
