package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A topic.
 *
 * @param parts in the order of their numbers
 * @param peeks the newest messages of some partitions, by partition
 */
public record TopicSnapshot(
    String name,
    boolean internal,
    List<Part> parts,
    Observed<Map<String, String>> settings,
    Observed<Map<Integer, PartitionSample>> peeks) {
  public static final int NO_LEADER = -1;

  /**
   * A partition.
   *
   * @param replicas the preferred leader first; without those that a reassignment is still adding
   * @param moving whether it is being reassigned
   * @param soundAtFirst whether it had a leader and every replica in sync when the watch began
   * @param flow absent if its leader did not give its offsets
   * @param bytes on disk, by broker
   */
  public record Part(
      int index,
      int leader,
      List<Integer> replicas,
      List<Integer> inSync,
      boolean moving,
      boolean soundAtFirst,
      Optional<Flow> flow,
      Map<Integer, Long> bytes) {
    public boolean sound() {
      return leader != NO_LEADER && inSync.containsAll(replicas);
    }

    public long leaderBytes() {
      return bytes.getOrDefault(leader, 0L);
    }

    public long written() {
      return flow.map(Flow::written).orElse(0L);
    }
  }

  /**
   * A partition's offsets.
   *
   * @param written how far the end moved during the watch
   * @param steady whether it moved all through the watch, and not in a burst
   */
  public record Flow(long start, long end, long written, boolean steady) {}

  public String subject() {
    return "topic " + name;
  }

  public boolean measured() {
    return parts.stream().allMatch(part -> part.flow().isPresent());
  }

  public long written() {
    return parts.stream().mapToLong(Part::written).sum();
  }

  public int replication() {
    return parts.stream().mapToInt(part -> part.replicas().size()).min().orElse(0);
  }

  /** A message's size on disk: from the newest messages, or else from the whole log. */
  public OptionalDouble messageBytes() {
    Collection<PartitionSample> seen = peeks.ifSeen().orElse(Map.of()).values();
    long bytes = seen.stream().mapToLong(sample -> sample.batches().bytes()).sum();
    long messages = seen.stream().mapToLong(sample -> sample.batches().messages()).sum();
    if (messages == 0) {
      bytes = parts.stream().mapToLong(Part::leaderBytes).sum();
      messages =
          parts.stream()
              .flatMap(part -> part.flow().stream())
              .mapToLong(flow -> flow.end() - flow.start())
              .sum();
    }
    return bytes > 0 && messages > 0
        ? OptionalDouble.of((double) bytes / (double) messages)
        : OptionalDouble.empty();
  }

  TopicSnapshot with(Observed<Map<Integer, PartitionSample>> newPeeks) {
    return new TopicSnapshot(name, internal, parts, settings, newPeeks);
  }
}
