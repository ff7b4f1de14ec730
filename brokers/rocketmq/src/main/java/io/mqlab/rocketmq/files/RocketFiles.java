package io.mqlab.rocketmq.files;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.NodeSettings;
import io.mqlab.ability.settings.NodeSettings.Default;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.rules.Rules;
import io.mqlab.rocketmq.settings.ServerSettings;
import io.mqlab.rocketmq.settings.Setters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.ControllerConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;

/** The {@code broker.conf} of each replica, and controllers' files, as a run and as a diagnosis. */
public final class RocketFiles implements ClusterFiles {
  private static final String ROLE = "brokerRole";
  private static final String CONTROLLER = "enableControllerMode";
  private static final String DLEDGER = "enableDLegerCommitLog";
  private static final String UNCLEAN = "enableElectUncleanMaster";
  private static final Map<String, Default> DEFAULTS =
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
  private static final String OF_BROKERS =
      "broker(Name|Id|Role|ClusterName|IP1)|flushDiskType|enable(DLegerCommitLog|ControllerMode)"
          + "|storePathRootDir|deleteWhen|fileReservedTime|autoCreateTopicEnable|\\w*[iI]nSyncReplicas";
  private static final String OF_CONTROLLERS =
      "controllerDLeger\\w+|enableControllerInNamesrv|" + UNCLEAN;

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

  @Override
  public Optional<String> format(List<FileKey> file) {
    return has(file, OF_BROKERS)
        ? Optional.of("RocketMQ's broker.conf")
        : Optional.of("a RocketMQ controller's settings").filter(it -> has(file, OF_CONTROLLERS));
  }

  @Override
  public Cluster read(List<List<FileKey>> files) {
    Map<String, List<Map<String, FileKey>>> byName = new LinkedHashMap<>();
    List<Map<String, FileKey>> controllers = new ArrayList<>();
    for (List<FileKey> file : files) {
      Map<String, FileKey> node = new LinkedHashMap<>();
      file.forEach(key -> node.put(key.key(), checked(key)));
      String name =
          Optional.ofNullable(node.get("brokerName")).map(FileKey::value).orElse("(default)");
      (has(file, OF_BROKERS) ? byName.computeIfAbsent(name, it -> new ArrayList<>()) : controllers)
          .add(node);
    }
    if (byName.isEmpty()) {
      throw files.get(0).get(0).problem("is in a controller's file. Give a broker's file too.");
    }
    List<FileKey> keys = files.stream().flatMap(List::stream).toList();
    List<Replicated> brokers = new ArrayList<>();
    byName.forEach((name, nodes) -> brokers.add(Replicated.of(name, nodes, controllers)));
    return new Cluster(
        "broker",
        brokers.stream().map(it -> it.subject(brokers.size(), keys)).toList(),
        Rules.ofFiles(brokers.stream().map(Replicated::seen).toList()));
  }

  private static boolean has(List<FileKey> file, String names) {
    return file.stream().anyMatch(key -> key.key().matches(names));
  }

  /** RocketMQ passes over a value that it cannot read, and keeps its default. */
  private static FileKey checked(FileKey key) {
    Default usual = DEFAULTS.get(key.key());
    String form =
        switch (usual == null ? "" : usual.value()) {
          case "ASYNC_MASTER" -> "ASYNC_MASTER|SYNC_MASTER|SLAVE";
          case "ASYNC_FLUSH" -> "ASYNC_FLUSH|SYNC_FLUSH";
          case "false", "true" -> "(?i)true|false";
          case "1" -> "[1-9]";
          default -> "(?s).*";
        };
    if (!key.value().matches(form)) {
      throw key.problem(
          "must be "
              + form.replace("(?i)", "").replace("|", " or ").replace("[1-9]", "from 1 to 9")
              + ", with nothing after it. RocketMQ would keep its default.");
    }
    return key;
  }

  /** A master and its slaves. */
  private record Replicated(
      String name,
      List<Map<String, FileKey>> nodes,
      List<Map<String, FileKey>> controllers,
      NodeSettings settings) {
    static Replicated of(
        String name, List<Map<String, FileKey>> nodes, List<Map<String, FileKey>> controllers) {
      Replicated all =
          new Replicated(name, nodes, controllers, NodeSettings.of(nodes, controllers, DEFAULTS));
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
      return new Replicated(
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

    Snapshot.BrokerSet seen() {
      Map<String, String> config = new HashMap<>();
      Stream.concat(DEFAULTS.keySet().stream(), settings.chosen().keySet().stream())
          .forEach(key -> config.put(key, settings.value(key)));
      config.put(UNCLEAN, Boolean.toString(on(UNCLEAN)));
      return new Snapshot.BrokerSet(
          name,
          "",
          replicas(),
          Observed.of(config),
          controllers.isEmpty() && settings.key(UNCLEAN).isEmpty()
              ? Observed.missing("Give a controller's file to --broker-config too.")
              : Observed.of(config),
          Observed.missing(NEEDS_CLUSTER),
          Map.of());
    }

    Subject subject(int brokers, List<FileKey> keys) {
      List<String> cut =
          List.of(
              "--duration",
              "35s",
              "--set",
              "producer.pollNameServerInterval=30000",
              "--timeline",
              "at 2s partition-leader until failover");
      List<String> alone =
          timeline("at 2s kill the followers, at 12s crash the others for 1s, after 5s heal");
      List<Risk> risks =
          List.of(
              new Risk("single-replica", timeline("at 3s crash the leader for 1s"), Map.of()),
              new Risk(
                  "async-replication",
                  elects() ? cut : alone,
                  elects()
                      ? Map.of("broker.allAckInSyncStateSet", "true")
                      : Map.of("broker." + ROLE, "SYNC_MASTER", "broker.inSyncReplicas", "2")),
              new Risk(
                  "unclean-election",
                  timeline(
                      "at 2s kill the follower, at 12s kill the others, then heal the others, after"
                          + " 15s heal"),
                  Map.of("broker." + UNCLEAN, "false")),
              new Risk("min-insync-replicas", alone, Map.of("broker.minInSyncReplicas", "2")),
              new Risk(
                  "async-flush",
                  timeline("at 3s crash-all-nodes for 1s"),
                  on(DLEDGER) ? Map.of() : Map.of("broker.flushDiskType", "SYNC_FLUSH")));
      return new Subject(
          name,
          false,
          Rules.ofFiles(List.of(seen())),
          risks,
          replicas(),
          run -> start(brokers, keys, run));
    }

    private static List<String> timeline(String steps) {
      return List.of("--duration", "1s", "--timeline", steps);
    }

    private void start(int brokers, List<FileKey> keys, ClusterReading run) {
      List<FileKey> peers = settings.key("dLegerPeers").filter(it -> on(DLEDGER)).stream().toList();
      int replicas = run.count("replicas", replicas(), peers);
      run.nodes(
          replicas * Math.max(1, Math.min(brokers, ClusterReading.MOST_NODES / replicas)),
          List.of());
      List<FileKey> placed = new ArrayList<>(peers);
      if (on(CONTROLLER) && listed("controllerAddr") > 1) {
        List<FileKey> addresses = settings.key("controllerAddr").stream().toList();
        run.option("controllers", Math.min(5, listed("controllerAddr")), addresses);
        placed.addAll(addresses);
      }
      boolean elected =
          Stream.of(CONTROLLER, DLEDGER)
              .anyMatch(
                  it ->
                      Boolean.parseBoolean(
                          run.given().typed().getOrDefault("broker." + it, settings.value(it))));
      run.note(
          "The files imply at least "
              + Words.count(replicas(), "replica")
              + " of a broker, and name no release. Give --replicas and --broker-version if yours"
              + " differ.");
      Set<String> own = new HashSet<>();
      Stream.concat(nodes.stream(), controllers.stream())
          .forEach(node -> node.values().forEach(key -> own.add(key.file())));
      for (FileKey key : keys) {
        if (own.contains(key.file()) && !placed.contains(key)) {
          setting(key, elected, run);
        }
      }
      Optional<FileKey> home = settings.chosen().values().stream().findFirst();
      new TreeMap<>(DEFAULTS)
          .forEach(
              (key, usual) -> {
                if (!(key.equals(ROLE) && elected) && !key.equals(UNCLEAN)) {
                  run.byDefault(home, key, Scope.BROKER, key, usual.value());
                }
              });
      run.leaveOut(keys, it -> it, "the run stands for another broker");
    }

    private void setting(FileKey key, boolean elected, ClusterReading run) {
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
        settings.apply(name, key, run);
      } else {
        // Text may name an address, a path or a class.
        run.leaveOut(key, "mqlab passes on only numbers and switches");
      }
    }
  }
}
