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
 * @param partitions in the order of their numbers
 * @param samples the newest messages of some partitions, by partition
 */
public record TopicSnapshot(
    String name,
    boolean internal,
    List<Partition> partitions,
    Observed<Map<String, String>> settings,
    Observed<Map<Integer, PartitionSample>> samples) {
  public static final int NO_LEADER = -1;
  public static final String NO_OFFSETS = "Some partitions have no leader that gave their offsets.";

  /** Below this a topic's batches are not sampled, since nothing much could be saved. */
  public static final double BUSY_BYTES_PER_SECOND = 1 << 20;

  /** What turns on tiered storage in Kafka, Confluent's server and Redpanda. */
  static final List<String> TIERING =
      List.of("remote.storage.enable", "confluent.tier.enable", "redpanda.remote.write");

  private static final double BUSY_MESSAGES_PER_SECOND = 500;

  /**
   * A partition.
   *
   * @param replicas the preferred leader first; without those that a reassignment is still adding
   * @param moving whether it is being reassigned
   * @param healthyAtFirst whether it had a leader and every replica in sync when the watch began
   * @param offsets absent if its leader did not give its offsets
   * @param bytes on disk, by broker
   */
  public record Partition(
      int index,
      int leader,
      List<Integer> replicas,
      List<Integer> inSync,
      boolean moving,
      boolean healthyAtFirst,
      Optional<Offsets> offsets,
      Map<Integer, Long> bytes) {
    public boolean healthy() {
      return leader != NO_LEADER && inSync.containsAll(replicas);
    }

    public long leaderBytes() {
      return bytes.getOrDefault(leader, 0L);
    }

    public long written() {
      return offsets.map(Offsets::written).orElse(0L);
    }
  }

  /**
   * A partition's offsets.
   *
   * @param written how far the end moved during the watch
   * @param steady whether it moved all through the watch, and not in a burst
   */
  public record Offsets(long start, long end, long written, boolean steady) {}

  public String subject() {
    return "topic " + name;
  }

  public boolean measured() {
    return partitions.stream().allMatch(part -> part.offsets().isPresent());
  }

  /** For a rule that adds the topics up. */
  public static void needOffsets(List<TopicSnapshot> topics) {
    if (!topics.stream().allMatch(TopicSnapshot::measured)) {
      throw new Observed.Unseen(NO_OFFSETS);
    }
  }

  /** Empty also for a partition that was added during the watch. */
  public Optional<Offsets> offsets(int partition) {
    return partition < partitions.size() ? partitions.get(partition).offsets() : Optional.empty();
  }

  public Optional<String> setting(String key) {
    return settings.ifSeen().map(it -> it.get(key));
  }

  /** A setting that a rule rests on. No default stands in, since the broker may be no Kafka. */
  public Observed<String> need(String key) {
    String unused = "The brokers do not use " + key + ".";
    return Observed.attempt(
        () ->
            Optional.ofNullable(settings.get().get(key))
                .orElseThrow(() -> new Observed.Unseen(unused)));
  }

  /** Whether the disks lack part of what lies between the offsets: it is tiered or compacted. */
  public boolean partlyOnDisk() {
    return setting("cleanup.policy").filter(it -> it.contains("compact")).isPresent()
        || TIERING.stream().anyMatch(key -> setting(key).equals(Optional.of("true")));
  }

  public boolean busy(Snapshot.Span span) {
    return written() >= BUSY_MESSAGES_PER_SECOND * span.seconds()
        || bytesPerSecond(span) >= BUSY_BYTES_PER_SECOND;
  }

  public double bytesPerSecond(Snapshot.Span span) {
    return messageBytes().orElse(0) * (double) written() / span.seconds();
  }

  public long written() {
    return partitions.stream().mapToLong(Partition::written).sum();
  }

  public int replication() {
    return partitions.stream().mapToInt(part -> part.replicas().size()).min().orElse(0);
  }

  /** A message's size on disk: from the newest messages, or else from the whole log. */
  public OptionalDouble messageBytes() {
    Collection<PartitionSample> seen = samples.orElse(Map.of()).values();
    long bytes = seen.stream().mapToLong(sample -> sample.batches().bytes()).sum();
    long messages = seen.stream().mapToLong(sample -> sample.batches().messages()).sum();
    if (messages == 0 && !partlyOnDisk()) {
      bytes = partitions.stream().mapToLong(Partition::leaderBytes).sum();
      messages =
          partitions.stream()
              .flatMap(part -> part.offsets().stream())
              .mapToLong(offsets -> offsets.end() - offsets.start())
              .sum();
    }
    return bytes > 0 && messages > 0
        ? OptionalDouble.of((double) bytes / (double) messages)
        : OptionalDouble.empty();
  }

  TopicSnapshot with(Observed<Map<Integer, PartitionSample>> newSamples) {
    return new TopicSnapshot(name, internal, partitions, settings, newSamples);
  }
}
