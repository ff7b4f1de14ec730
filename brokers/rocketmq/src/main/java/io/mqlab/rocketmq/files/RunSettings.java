package io.mqlab.rocketmq.files;

import static io.mqlab.rocketmq.files.DescribedBroker.CONTROLLER;
import static io.mqlab.rocketmq.files.DescribedBroker.DEFAULTS;
import static io.mqlab.rocketmq.files.DescribedBroker.DLEDGER;
import static io.mqlab.rocketmq.files.DescribedBroker.ROLE;
import static io.mqlab.rocketmq.files.DescribedBroker.UNCLEAN;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rocketmq.settings.ServerSettings;
import io.mqlab.rocketmq.settings.Setters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.ControllerConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;

/** What a run that stands for one broker makes of each key of the files. */
record RunSettings(DescribedBroker broker, ClusterReading run) {
  /** The store's class is not among the client's, so its settings are known by their families. */
  private static final Pattern OF_THE_STORE =
      Pattern.compile(
          "(flush|commit(CommitLog|Interval)|syncFlush|ha[A-Z]|slaveTimeout|mappedFileSize|maxTransfer"
              + "|maxHa|transientStorePool|osPageCacheBusy|useReentrantLock)\\w*"
              + "|deleteWhen|fileReservedTime|maxMessageSize|warmMapedFileEnable|asyncLearner"
              + "|syncFromLastFile|messageIndex(Enable|Safe)|checkCRCOnRecover");

  private static final Set<String> OF_THE_SERVER =
      new Setters(List.of(BrokerConfig.class, ControllerConfig.class, NettyServerConfig.class))
          .names();

  /** The files describe so many brokers, with these keys in all. */
  void apply(int brokers, List<FileKey> keys) {
    List<FileKey> peers =
        broker.settings().key("dLegerPeers").filter(it -> broker.on(DLEDGER)).stream().toList();
    int replicas = run.count("replicas", broker.replicas(), peers);
    run.nodes(
        replicas * Math.max(1, Math.min(brokers, ClusterReading.MOST_NODES / replicas)), List.of());
    List<FileKey> placed = new ArrayList<>(peers);
    if (broker.on(CONTROLLER) && broker.listed("controllerAddr") > 1) {
      List<FileKey> addresses = broker.settings().key("controllerAddr").stream().toList();
      run.option("controllers", Math.min(5, broker.listed("controllerAddr")), addresses);
      placed.addAll(addresses);
    }
    boolean elected =
        Stream.of(CONTROLLER, DLEDGER)
            .map(
                it -> run.given().typed().getOrDefault("broker." + it, broker.settings().value(it)))
            .anyMatch(Boolean::parseBoolean);
    run.note(
        ("The files imply at least %s of a broker, and name no release. Give --replicas and"
                + " --broker-version if yours differ.")
            .formatted(Words.count(broker.replicas(), "replica")));
    Set<String> own = new HashSet<>();
    Stream.concat(broker.nodes().stream(), broker.controllers().stream())
        .forEach(node -> node.values().forEach(key -> own.add(key.file())));
    for (FileKey key : keys) {
      if (own.contains(key.file()) && !placed.contains(key)) {
        setting(key, elected);
      }
    }
    Optional<FileKey> home = broker.settings().chosen().values().stream().findFirst();
    for (var usual : new TreeMap<>(DEFAULTS).entrySet()) {
      String key = usual.getKey();
      if (!(key.equals(ROLE) && elected) && !key.equals(UNCLEAN)) {
        run.byDefault(home, key, Scope.BROKER, key, usual.getValue().value());
      }
    }
    run.leaveOut(keys, it -> it, "the run stands for another broker");
  }

  private void setting(FileKey key, boolean elected) {
    String name = key.key();
    if (ServerSettings.isReserved(name)
        || name.matches("enableControllerInNamesrv|preferredLeaderId|brokerPermission")) {
      run.override(key, "mqlab lays out the nodes' addresses, files and users");
    } else if (name.equals(ROLE) && (elected || key.value().equals("SLAVE"))) {
      run.override(key, elected ? "the master is elected" : "mqlab makes the slaves itself");
    } else if (name.matches("cleanFileForciblyEnable|disk(Max|Space)\\w+")) {
      run.override(key, "how full this machine's disk is says nothing of yours");
    } else if (ServerSettings.decides(name, run.given().timeouts(), run.given().verify())) {
      run.override(key, "mqlab shortens time-outs and files in verify; see --timeouts stock");
    } else if (!DEFAULTS.containsKey(name)
        && !OF_THE_SERVER.contains(name)
        && !OF_THE_STORE.matcher(name).matches()) {
      run.leaveOut(key, "mqlab passes on only the settings of RocketMQ 5 that its runs can use");
    } else if (DEFAULTS.containsKey(name) || key.value().matches("(?i)true|false|-?[\\d.]+")) {
      broker.settings().apply(name, key, run);
    } else {
      // Text may name an address, a path or a class.
      run.leaveOut(key, "mqlab passes on only numbers and switches");
    }
  }
}
