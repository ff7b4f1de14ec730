package io.mqlab.rabbitmq.files;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.rabbitmq.doctor.rules.FileRules;
import io.mqlab.rabbitmq.files.Definitions.Queue;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code rabbitmq.conf} and {@code definitions.json}, as a run and as a diagnosis. */
public final class RabbitFiles implements ClusterFiles {
  @Override
  public Optional<String> format(List<FileKey> file) {
    return Definitions.are(file)
        ? Optional.of("RabbitMQ's definitions")
        : Optional.of("rabbitmq.conf").filter(it -> NodeConf.is(file));
  }

  @Override
  public Cluster read(List<List<FileKey>> files) {
    NodeConf conf = new NodeConf(files.stream().filter(it -> !Definitions.are(it)).toList());
    List<List<FileKey>> exports = files.stream().filter(Definitions::are).toList();
    return diagnose(
        new DescribedCluster(
            conf,
            new Definitions(exports, conf.key(NodeConf.QUEUE_TYPE)),
            exports.stream().flatMap(List::stream).toList()));
  }

  private static Cluster diagnose(DescribedCluster files) {
    NodeConf conf = files.conf();
    List<Queue> queues = files.definitions().queues();
    FileRules.Node node =
        new FileRules.Node(
            !conf.all.isEmpty(),
            files.version(),
            conf.nodes(),
            conf.key(NodeConf.PARTITIONS),
            conf.key(NodeConf.MEMORY),
            conf.lowDiskLimit());
    Diagnosis whole = FileRules.diagnose(node, queues.stream().map(files::listed).toList());
    if (queues.get(0).item().keys().isEmpty()) {
      whole =
          whole.withUnchecked(
              FileRules.ANSWERABLE.stream().sorted(),
              "The files declare no queue, and an application may declare any kind.");
    }
    return new Cluster(
        "queue", queues.stream().map(it -> subject(files, it, node)).toList(), whole);
  }

  private static Subject subject(DescribedCluster files, Queue queue, FileRules.Node node) {
    Map<String, String> quorum = Map.of("topic.x-queue-type", "quorum");
    int nodes = node.count() > 0 ? node.count() : DescribedCluster.USUAL_NODES;
    List<String> split =
        nodes < 2
            ? List.of()
            : List.of(
                "--duration",
                "20s",
                "--set",
                "consumer.nodes=" + (nodes > 2 ? "n2,n3" : "n2"),
                "--timeline",
                "at 5s cut the leader, at 17s heal, then restart it");
    List<Risk> risks =
        List.of(
            new Risk(
                "transient-queue",
                withBacklog("at 4s kill all for 1s"),
                Map.of("topic.durable", "true")),
            new Risk("mirrored-queue", files.isMirrored(queue) ? split : List.of(), quorum),
            new Risk("single-replica", withBacklog("at 4s crash the leader for 1s"), quorum),
            new Risk(
                "network-partition",
                split,
                Map.of("broker." + NodeConf.PARTITIONS, "pause_minority")),
            new Risk("disk-alarm", List.of("--fault", "disk-full"), Map.of()));
    boolean removes =
        queue.settings().keySet().stream()
            .anyMatch(it -> it.matches(".*(ttl|expires|max-length.*|max-age)"));
    return new Subject(
        queue.vhost().equals("/") ? queue.name() : queue.vhost() + "/" + queue.name(),
        queue.item().flag("auto_delete", false),
        FileRules.diagnose(node, List.of(files.listed(queue))),
        risks,
        // A stream confirms before it syncs.
        (queue.type() == QueueType.QUORUM ? 1000 : 0) + files.copies(queue) - (removes ? 0.5 : 0),
        run -> new RunSettings(files, queue, run).apply());
  }

  /** The consumer is slow, so that the queue holds messages when the fault strikes. */
  private static List<String> withBacklog(String step) {
    return List.of(
        "--duration",
        "1s",
        "--rate",
        "150",
        "--consumers",
        "1",
        "--processing-time",
        "10ms",
        "--timeline",
        step);
  }
}
