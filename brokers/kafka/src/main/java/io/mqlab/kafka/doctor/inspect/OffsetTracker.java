package io.mqlab.kafka.doctor.inspect;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Follows the partitions' ends from poll to poll, in memory that does not grow with time. */
public final class OffsetTracker {
  private static final class Track {
    final TrafficSteadiness steadiness = new TrafficSteadiness();
    long end = -1;
  }

  private final Map<TopicPartition, Track> tracks = new HashMap<>();
  private final Set<TopicPartition> atFirst = new HashSet<>();
  private Set<TopicPartition> atLast = Set.of();
  private double first = Double.NaN;
  private double last = Double.NaN;
  private double longestGap;

  /** Takes a poll's ends, and gives each partition's messages a second since the one before. */
  public Map<TopicPartition, Double> add(Map<TopicPartition, Long> ends, double seconds) {
    double gap = seconds - last;
    Map<TopicPartition, Double> rates = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          Track track = tracks.computeIfAbsent(partition, unused -> new Track());
          if (track.end >= 0) {
            long more = Math.max(0, end - track.end);
            track.steadiness.add(more);
            rates.put(partition, (double) more / gap);
          }
          track.end = end;
        });
    if (Double.isNaN(first)) {
      first = seconds;
      atFirst.addAll(ends.keySet());
    } else {
      longestGap = Math.max(longestGap, gap);
    }
    last = seconds;
    atLast = ends.keySet();
    return rates;
  }

  public Snapshot.Span span() {
    return new Snapshot.Span(last - first, longestGap);
  }

  /** Empty for a partition that missed the first or last poll, whose count would seem too low. */
  Optional<TopicSnapshot.Offsets> offsets(TopicPartition partition, long start) {
    return Optional.ofNullable(tracks.get(partition))
        .filter(track -> atFirst.contains(partition) && atLast.contains(partition))
        .map(
            track ->
                new TopicSnapshot.Offsets(
                    Math.min(start, track.end),
                    track.end,
                    track.steadiness.total(),
                    track.steadiness.steady()));
  }
}
