package io.mqlab.kafka.client;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;

/** How far a group's members have got, counting only what they have handed over. */
public final class ConsumerGroup {
  private final Map<TopicPartition, Long> positions = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> generations = new ConcurrentHashMap<>();
  private final Set<TopicPartition> markersSeen = ConcurrentHashMap.newKeySet();
  private volatile Set<TopicPartition> awaited = Set.of();

  /** Notes that the run now waits for the group to read these. */
  public void await(Set<TopicPartition> partitions) {
    awaited = partitions;
  }

  public Set<TopicPartition> awaited() {
    return awaited;
  }

  public void at(TopicPartition partition, long position) {
    positions.put(partition, position);
  }

  /** For a share group, whose members take a partition's records in any order. */
  public void atLeast(TopicPartition partition, long position) {
    positions.merge(partition, position, Math::max);
  }

  public Optional<Long> position(TopicPartition partition) {
    return Optional.ofNullable(positions.get(partition));
  }

  public void inGeneration(int member, int generation) {
    generations.put(member, generation);
  }

  public void sawMarker(TopicPartition partition) {
    markersSeen.add(partition);
  }

  /** Whether the members have finished sharing out the partitions, and know where to start. */
  public boolean joined(int members, int partitions) {
    Set<Integer> distinct = Set.copyOf(generations.values());
    return generations.size() == members
        && distinct.size() == 1
        && distinct.iterator().next() > 0
        && positions.size() >= partitions;
  }

  /** A partition that has never held anything need not be found. */
  public boolean reached(Map<TopicPartition, Long> endOffsets) {
    return endOffsets.entrySet().stream()
        .allMatch(end -> positions.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  /**
   * A position beyond a marker is no proof: it may date from before the log was truncated. One just
   * after it is, where retention took the marker before it was read.
   */
  public boolean passed(Map<TopicPartition, Long> markers) {
    return markers.entrySet().stream()
        .allMatch(
            marker ->
                markersSeen.contains(marker.getKey())
                    || positions.getOrDefault(marker.getKey(), -1L) == marker.getValue() + 1);
  }
}
