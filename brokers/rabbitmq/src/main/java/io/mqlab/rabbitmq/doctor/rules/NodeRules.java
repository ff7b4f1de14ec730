package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Alarms, partitions and stopped nodes. */
final class NodeRules {
  private static final long DISK_MARGIN = 2;
  private static final String BLOCKS =
      "While one node has an alarm, every publisher in the cluster is blocked.";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("memory-alarm", NodeRules::memory),
          new Rule<>("disk-alarm", NodeRules::disk),
          new Rule<>("network-partition", NodeRules::partitions),
          new Rule<>("node-down", NodeRules::down));

  private NodeRules() {}

  private static void memory(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("node");
    for (WatchedItem node : reporting(cluster, output, "mem_alarm")) {
      if (node.ever("mem_alarm")) {
        found.add(
            CRITICAL,
            node.text("name"),
            0,
            "raised its memory alarm, using %s against a limit of %s"
                .formatted(
                    Words.bytes(node.highest("mem_used")), Words.bytes(node.lowest("mem_limit"))),
            ShellWords.command(
                "rabbitmq-diagnostics", "memory_breakdown", "--node=" + node.text("name")));
      }
    }
    found.report(
        BLOCKS, "Drain the long queues, or add memory and raise vm_memory_high_watermark.");
  }

  private static void disk(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("node");
    for (WatchedItem node :
        reporting(cluster, output, "disk_free_alarm", "disk_free", "disk_free_limit")) {
      long free = node.lowest("disk_free");
      long limit = node.highest("disk_free_limit");
      boolean raised = node.ever("disk_free_alarm");
      if (raised || free < DISK_MARGIN * limit) {
        found.add(
            raised ? CRITICAL : WARNING,
            node.text("name"),
            0,
            "%s its disk alarm, with %s free against a limit of %s"
                .formatted(raised ? "raised" : "is near", Words.bytes(free), Words.bytes(limit)));
      }
    }
    found.report(
        BLOCKS,
        "Free or add disk space until it is well above disk_free_limit: drain long queues, and"
            + " shorten streams.");
  }

  private static void partitions(Snapshot cluster, RuleOutput output) {
    if (cluster.version().atLeast(4, 3)) {
      throw new Observed.Unseen(
          "From 4.3 on, a node always reports no partitions. One that is cut off shows in"
              + " node-down.");
    }
    GroupedFindings found = output.about("node");
    for (WatchedItem node : reporting(cluster, output, "partitions")) {
      List<String> others = node.get("partitions").valueStream().map(JsonNode::asText).toList();
      if (!others.isEmpty()) {
        found.add(
            CRITICAL,
            node.text("name"),
            others.size(),
            "is partitioned from " + Words.some(others),
            ShellWords.command("rabbitmqctl", "cluster_status", "--node=" + node.text("name")));
      }
    }
    found.report(
        "The sides go their own ways, and what classic queues took on the side that is restarted is"
            + " lost.",
        "Mend the network, choose the side to trust, and restart the other's nodes. Use quorum"
            + " queues, and before 4.3 set cluster_partition_handling = pause_minority.");
  }

  private static void down(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("node");
    for (WatchedItem node : cluster.nodes()) {
      if (!node.has("running")) {
        output.notChecked("It is not known whether " + node.text("name") + " runs.");
      } else if (!node.is("running")) {
        found.add(
            CRITICAL,
            node.text("name"),
            0,
            "is not running, or is cut off from the node that was asked");
      }
    }
    found.report(
        "Its classic queues are unavailable, and replicated queues have one copy fewer.",
        "Start it, or remove it with 'rabbitmqctl forget_cluster_node' if it is gone for good.");
  }

  private static List<WatchedItem> reporting(
      Snapshot cluster, RuleOutput output, String... fields) {
    cluster.needStatistics();
    List<WatchedItem> known = new ArrayList<>();
    for (WatchedItem node : cluster.nodes()) {
      if (Stream.of(fields).allMatch(node::has)) {
        known.add(node);
      } else {
        output.notChecked(
            node.text("name") + " did not report " + Words.list(List.of(fields)) + ".");
      }
    }
    return known;
  }
}
