package io.mqlab.rocketmq.files;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.NodeSettings;
import io.mqlab.ability.settings.NodeSettings.Default;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the user's files say of a master and its slaves. */
record DescribedBroker(
    String name,
    List<Map<String, FileKey>> nodes,
    List<Map<String, FileKey>> controllers,
    NodeSettings settings) {
  static final String ROLE = "brokerRole";
  static final String CONTROLLER = "enableControllerMode";
  static final String DLEDGER = "enableDLegerCommitLog";
  static final String UNCLEAN = "enableElectUncleanMaster";
  static final Map<String, Default> DEFAULTS =
      Map.ofEntries(
          Map.entry(ROLE, new Default("ASYNC_MASTER", true)),
          Map.entry("flushDiskType", new Default("ASYNC_FLUSH", true)),
          Map.entry(CONTROLLER, new Default("false", true)),
          Map.entry(DLEDGER, new Default("false", true)),
          Map.entry("allAckInSyncStateSet", new Default("false", true)),
          Map.entry("totalReplicas", new Default("1", true)),
          Map.entry("inSyncReplicas", new Default("1", true)),
          Map.entry("minInSyncReplicas", new Default("1", true)),
          Map.entry("enableAutoInSyncReplicas", new Default("false", false)),
          Map.entry("autoCreateTopicEnable", new Default("true", false)),
          Map.entry(UNCLEAN, new Default("false", false)));

  static DescribedBroker of(
      String name, List<Map<String, FileKey>> nodes, List<Map<String, FileKey>> controllers) {
    DescribedBroker all =
        new DescribedBroker(
            name, nodes, controllers, NodeSettings.of(nodes, controllers, DEFAULTS));
    if (all.elects()) {
      return all;
    }
    // A fixed master alone decides when a message is acknowledged.
    List<Map<String, FileKey>> masters =
        nodes.stream()
            .filter(it -> it.get(ROLE) == null || !it.get(ROLE).value().equals("SLAVE"))
            .toList();
    if (masters.isEmpty()) {
      throw all.settings()
          .key(ROLE)
          .orElseThrow()
          .problem("makes this a slave. Give its master's file too.");
    }
    return new DescribedBroker(
        name, nodes, controllers, NodeSettings.of(masters, controllers, DEFAULTS));
  }

  boolean on(String key) {
    return Boolean.parseBoolean(settings.value(key));
  }

  boolean elects() {
    return on(CONTROLLER) || on(DLEDGER);
  }

  int listed(String key) {
    return settings.key(key).map(it -> it.value().split(";").length).orElse(0);
  }

  /** The fewest that the files imply. */
  int replicas() {
    if (on(DLEDGER)) {
      return Math.max(nodes.size(), listed("dLegerPeers"));
    }
    boolean copied = on(CONTROLLER) || settings.value(ROLE).equals("SYNC_MASTER");
    return Stream.of("totalReplicas", "inSyncReplicas", "minInSyncReplicas")
        .map(it -> Integer.parseInt(settings.value(it)))
        .reduce(Math.max(nodes.size(), copied ? 2 : 1), Math::max);
  }

  Snapshot.BrokerSet snapshot() {
    Map<String, String> config = new HashMap<>();
    Stream.concat(DEFAULTS.keySet().stream(), settings.chosen().keySet().stream())
        .forEach(key -> config.put(key, settings.value(key)));
    config.put(UNCLEAN, Boolean.toString(on(UNCLEAN)));
    return Snapshot.BrokerSet.described(
        name,
        replicas(),
        config,
        controllers.isEmpty() && settings.key(UNCLEAN).isEmpty()
            ? Observed.missing("Give a controller's file to --broker-config too.")
            : Observed.of(config));
  }
}
