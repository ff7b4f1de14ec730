package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Version;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The rules on queues, applied to those that a user's files declare. And what only files show: the
 * settings that lead to an alarm or to a split, under the names of those rules.
 */
public final class FileRules {
  /** The field of a listed queue that says on how many nodes it is kept. */
  public static final String COPIES = "copies";

  public static final Set<String> ANSWERABLE =
      Set.of("transient-queue", "mirrored-queue", "many-priorities");
  // RabbitMQ's guide to production advises 0.4 to 0.7.
  private static final double HIGHEST_WATERMARK = 0.7;
  private static final List<Rule<Node>> OF_NODES =
      List.of(
          new Rule<>("network-partition", FileRules::partitions),
          new Rule<>("memory-alarm", FileRules::memory),
          new Rule<>("disk-alarm", FileRules::disk));

  /**
   * What the files say of the nodes.
   *
   * @param configured whether one of them is a {@code rabbitmq.conf}
   * @param count 0 if they do not say
   */
  public record Node(
      boolean configured,
      Optional<Version> version,
      int count,
      Optional<FileKey> partitions,
      Optional<FileKey> watermark,
      Optional<FileKey> lowDiskLimit) {}

  private FileRules() {}

  /** The queues are as the management API would list them. */
  public static Diagnosis diagnose(Node node, List<JsonNode> queues) {

    // Without a version, a policy that mirrors is taken to be from a release that has mirroring.
    String version = node.version().map(Version::toString).orElse("3.13");
    ApiListing listing = ApiListing.described(version, Map.of(ApiListing.Kind.QUEUES, queues));
    Snapshot cluster = new Snapshot(List.of(listing), 0, true);
    return ClusterFiles.diagnose(cluster, Rules.ALL, ANSWERABLE)
        .and(Diagnosis.of(cluster, List.of(new Rule<>("single-replica", FileRules::oneCopy))))
        .and(
            node.configured()
                ? Diagnosis.of(node, OF_NODES)
                : Diagnosis.EMPTY.withUnchecked(
                    OF_NODES.stream().map(Rule::name),
                    "Give rabbitmq.conf to --broker-config too."));
  }

  private static void oneCopy(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output)) {
      if (queue.item().number(COPIES) == 1 && !queue.temporary()) {
        found.add(
            WARNING, queue.name(), 0, "is a " + queue.item().text("type") + " queue with one copy");
      }
    }
    found.report(
        "It cannot be used while its node is down, and a lost disk takes all its messages.",
        "Use quorum queues, on 3 nodes.");
  }

  private static void partitions(Node node, RuleOutput output) {
    String handling = node.partitions().map(FileKey::value).orElse("ignore");
    if (handling.matches("ignore|autoheal")
        && node.count() != 1
        && node.version().filter(it -> it.atLeast(4, 3)).isEmpty()) {
      output.add(
          node.partitions().isPresent() || node.count() > 1 ? WARNING : INFO,
          "cluster",
          "cluster_partition_handling is %s%s"
              .formatted(handling, node.partitions().map(it -> ".").orElse(", by default.")),
          "In a network partition both sides go on. What classic queues took on the side that is"
              + " then restarted is lost.",
          "On 3 nodes or more, set cluster_partition_handling = pause_minority, and use quorum"
              + " queues.");
    }
  }

  private static void memory(Node node, RuleOutput output) {

    if (node.watermark()
        .filter(it -> Double.parseDouble(it.value()) > HIGHEST_WATERMARK)
        .isPresent()) {
      output.add(
          WARNING,
          "memory limit",
          stated(node.watermark().get()),
          "Garbage collection and the page cache need room above it, so the system may"
              + " kill the node before the alarm blocks any publisher.",
          "Set it to 0.6, and to " + HIGHEST_WATERMARK + " at most.");
    }
  }

  private static void disk(Node node, RuleOutput output) {

    if (node.lowDiskLimit().isPresent()) {
      output.add(
          WARNING,
          "disk limit",
          stated(node.lowDiskLimit().get()),
          "The disk can fill between two checks, and a node that cannot write stops.",
          "Set disk_free_limit.absolute to about the node's memory watermark, and to 1GB"
              + " at least.");
    }
  }

  private static String stated(FileKey key) {
    return key.key() + " is " + key.value() + " (" + key.place() + ").";
  }
}
