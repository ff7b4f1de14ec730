package io.mqlab.kafka.doctor.inspect;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a topic's messages fall among its partitions.
 *
 * @param live whether the counts are those of the watch, and not of the topic's whole life
 */
public record PartitionSpread(List<Long> counts, boolean live) {
  private static final long FEWEST_IN_HOTTEST = 500;
  private static final double UNEVEN = 2;
  private static final double IDLE = 0.05;
  private static final double CHANCE = 1e-4;

  /** The spread to judge the topic by, if it is uneven. With traffic, the past does not count. */
  public static Optional<PartitionSpread> uneven(TopicSnapshot topic) {
    if (topic.partitions().size() < 2 || !topic.measured()) {
      return Optional.empty();
    }
    PartitionSpread now = live(topic);
    return Optional.of(now.total() >= FEWEST_IN_HOTTEST ? now : ever(topic))
        .filter(PartitionSpread::isUneven);
  }

  static PartitionSpread live(TopicSnapshot topic) {
    return new PartitionSpread(
        topic.partitions().stream().map(TopicSnapshot.Partition::written).toList(), true);
  }

  /** By end offsets, which retention and compaction leave alone. */
  public static PartitionSpread ever(TopicSnapshot topic) {
    return new PartitionSpread(
        topic.partitions().stream().map(part -> part.offsets().orElseThrow().end()).toList(),
        false);
  }

  public boolean isUneven() {
    long most = counts.get(hottest());
    return most >= FEWEST_IN_HOTTEST
        && most >= UNEVEN * (double) (total() - most) / (counts.size() - 1);
  }

  public long total() {
    return counts.stream().mapToLong(it -> it).sum();
  }

  public int hottest() {
    return counts.indexOf(Collections.max(counts));
  }

  public double share(int partition) {
    return (double) counts.get(partition) / (double) total();
  }

  /** The partitions that are not idle, busiest first. */
  public List<Integer> active() {
    double least = IDLE * (double) total() / counts.size();
    return IntStream.range(0, counts.size())
        .filter(partition -> counts.get(partition) > least)
        .boxed()
        .sorted(Comparator.comparing(counts::get).reversed())
        .toList();
  }

  public int idle() {
    return counts.size() - active().size();
  }

  /**
   * Whether so many lumps, each dropped on a partition at random, would hardly ever pile up like
   * this. A lump is a key, or a sticky partitioner's turn. This is Chernoff's bound.
   */
  public boolean beyondChance(double lumps) {
    double share = share(hottest());
    double fair = 1.0 / counts.size();
    double divergence =
        share * Math.log(share / fair)
            + (share < 1 ? (1 - share) * Math.log((1 - share) / (1 - fair)) : 0);
    return lumps * divergence > Math.log(counts.size() / CHANCE);
  }
}
