package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.PartitionSpread;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Imbalance among a topic's partitions. A topic gets one cause, so one rule reports it. */
final class PartitionRules {
  private static final double UNEVEN_BYTES = 2;
  private static final long USUAL_SEGMENT_BYTES = 1L << 30;
  private static final String WHY =
      "One broker and one consumer of each group carry a partition, so the busiest sets the limit"
          + " for the whole topic.";

  static final List<Rule<Snapshot>> ALL =
      Stream.of(
              PartitionSkew.PINNED, PartitionSkew.KEYS, PartitionSkew.CUSTOM, PartitionSkew.UNCLEAR)
          .map(cause -> new Rule<Snapshot>(cause, PartitionRules::report))
          .toList();

  private PartitionRules() {}

  private static void report(Snapshot cluster, RuleOutput output) {
    String cause = output.rule();
    List<TopicSnapshot> busiestFirst =
        cluster.userTopics().stream()
            .sorted(Comparator.comparingLong(TopicSnapshot::written).reversed())
            .toList();
    for (TopicSnapshot topic : busiestFirst) {
      Optional<PartitionSkew> skew = PartitionSkew.of(topic, cluster.span());
      skew.filter(it -> it.cause().equals(cause))
          .ifPresent(
              it -> output.add(it.severity(), topic.subject(), it.evidence(), WHY, it.remedy()));
      if (!topic.measured()) {
        output.skip(TopicSnapshot.NO_OFFSETS, topic.subject());
      } else if (skew.isPresent()
          && !PartitionSkew.sampled(topic, PartitionSpread.uneven(topic).orElseThrow())) {
        output.skip(
            topic.samples().isMissing()
                ? topic.samples().reason()
                : "The sample held too few messages.",
            topic.subject());
      } else if (skew.isEmpty() && cause.equals(PartitionSkew.UNCLEAR)) {
        unevenBytes(topic, output);
      }
    }
    cluster.noteHiddenTopics(output);
  }

  /** Retention removes whole segments, so even partitions differ by one or two. */
  private static void unevenBytes(TopicSnapshot topic, RuleOutput output) {
    if (topic.partitions().size() < 2) {
      return;
    }
    TopicSnapshot.Partition largest =
        Collections.max(
            topic.partitions(), Comparator.comparingLong(TopicSnapshot.Partition::leaderBytes));
    long all = topic.partitions().stream().mapToLong(TopicSnapshot.Partition::leaderBytes).sum();
    long others = (all - largest.leaderBytes()) / (topic.partitions().size() - 1);
    long segment = topic.setting("segment.bytes").map(Long::parseLong).orElse(0L);
    if (largest.leaderBytes() >= UNEVEN_BYTES * (double) others
        && largest.leaderBytes() - others > 2 * Math.max(segment, USUAL_SEGMENT_BYTES)) {
      output.add(
          INFO,
          topic.subject(),
          ("Partition %s holds %s and the others %s on average, though messages arrive evenly."
                  + " This fits several causes: larger messages under some keys; uneven traffic in"
                  + " the past; compaction or retention that is stuck there.")
              .formatted(largest.index(), Words.bytes(largest.leaderBytes()), Words.bytes(others)),
          "That partition fills its brokers' disks first, and is the slowest to move.",
          "Look in its leader's log for errors of the log cleaner, and for timestamps in the"
              + " future, which hold up retention.");
    }
  }
}
