package io.mqlab.rocketmq.files;

import static io.mqlab.rocketmq.files.DescribedBroker.DEFAULTS;
import static io.mqlab.rocketmq.files.DescribedBroker.DLEDGER;
import static io.mqlab.rocketmq.files.DescribedBroker.ROLE;
import static io.mqlab.rocketmq.files.DescribedBroker.UNCLEAN;

import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.NodeSettings.Default;
import io.mqlab.rocketmq.doctor.rules.FileRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code broker.conf} of each replica, and controllers' files, as a run and as a diagnosis. */
public final class RocketFiles implements ClusterFiles {
  private static final String OF_BROKERS =
      "broker(Name|Id|Role|ClusterName|IP1)|flushDiskType|enable(DLegerCommitLog|ControllerMode)"
          + "|storePathRootDir|deleteWhen|fileReservedTime|autoCreateTopicEnable|\\w*[iI]nSyncReplicas";
  private static final String OF_CONTROLLERS =
      "controllerDLeger\\w+|enableControllerInNamesrv|" + UNCLEAN;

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
      file.forEach(RocketFiles::check);
      Map<String, FileKey> node = FileKey.byName(file);
      String name =
          Optional.ofNullable(node.get("brokerName")).map(FileKey::value).orElse("(default)");
      (has(file, OF_BROKERS) ? byName.computeIfAbsent(name, it -> new ArrayList<>()) : controllers)
          .add(node);
    }
    if (byName.isEmpty()) {
      throw files.get(0).get(0).problem("is in a controller's file. Give a broker's file too.");
    }
    List<FileKey> keys = files.stream().flatMap(List::stream).toList();
    List<DescribedBroker> brokers = new ArrayList<>();
    byName.forEach((name, nodes) -> brokers.add(DescribedBroker.of(name, nodes, controllers)));
    return new Cluster(
        "broker",
        brokers.stream().map(it -> subject(it, brokers.size(), keys)).toList(),
        FileRules.diagnose(brokers.stream().map(DescribedBroker::snapshot).toList()));
  }

  private static Subject subject(DescribedBroker broker, int brokers, List<FileKey> keys) {
    List<String> cut =
        List.of(
            "--duration",
            "35s",
            "--set",
            "producer.pollNameServerInterval=30000",
            "--timeline",
            "at 2s partition-leader until failover");
    List<String> alone =
        Risk.timeline("at 2s kill the followers, at 12s crash the others for 1s, after 5s heal");
    List<Risk> risks =
        List.of(
            new Risk("single-replica", Risk.timeline("at 3s crash the leader for 1s"), Map.of()),
            new Risk(
                "async-replication",
                broker.elects() ? cut : alone,
                broker.elects()
                    ? Map.of("broker.allAckInSyncStateSet", "true")
                    : Map.of("broker." + ROLE, "SYNC_MASTER", "broker.inSyncReplicas", "2")),
            new Risk(
                "unclean-election",
                Risk.timeline(
                    "at 2s kill the follower, at 12s kill the others, then heal the others, after"
                        + " 15s heal"),
                Map.of("broker." + UNCLEAN, "false")),
            new Risk("min-insync-replicas", alone, Map.of("broker.minInSyncReplicas", "2")),
            new Risk(
                "async-flush",
                Risk.timeline("at 3s crash-all-nodes for 1s"),
                broker.on(DLEDGER) ? Map.of() : Map.of("broker.flushDiskType", "SYNC_FLUSH")));
    return new Subject(
        broker.name(),
        false,
        FileRules.diagnose(List.of(broker.snapshot())),
        risks,
        broker.replicas(),
        run -> new RunSettings(broker, run).apply(brokers, keys));
  }

  private static boolean has(List<FileKey> file, String names) {
    return file.stream().anyMatch(key -> key.key().matches(names));
  }

  /** RocketMQ passes over a value that it cannot read, and keeps its default. */
  private static void check(FileKey key) {
    Default usual = DEFAULTS.get(key.key());
    String form =
        switch (usual == null ? "" : usual.value()) {
          case "ASYNC_MASTER" -> "ASYNC_MASTER|SYNC_MASTER|SLAVE";
          case "ASYNC_FLUSH" -> "ASYNC_FLUSH|SYNC_FLUSH";
          case "false", "true" -> "(?i)true|false";
          case "1" -> "[1-9]";
          default -> "(?s).*";
        };
    String words = form.replace("(?i)", "").replace("|", " or ").replace("[1-9]", "from 1 to 9");
    key.require(form, words + ", with nothing after it. RocketMQ would keep its default");
  }
}
