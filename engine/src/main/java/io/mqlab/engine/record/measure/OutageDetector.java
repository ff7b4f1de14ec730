package io.mqlab.engine.record.measure;

import io.mqlab.engine.record.PartitionTable;

/**
 * Finds one producer's write outages. Each partition is followed apart, or the healthy ones would
 * hide one that is down. Time in which nothing was being sent to it is no outage. Not thread-safe.
 */
final class OutageDetector {
  private static final long NOT_FAILING = Long.MAX_VALUE;

  private static final class Gap {
    long lastAcknowledged;
    long failingSince = NOT_FAILING;
    long lastFailure;
  }

  private final PartitionTable<Gap> partitions = new PartitionTable<>(Gap::new);
  // Sends that failed before they had a partition. Any acknowledgement ends their outage.
  private final Gap unplaced = new Gap();
  private long longestStart;
  private long longestEnd;

  void acknowledged(int topic, int partition, long due, long sent, long now) {
    close(partitions.get(topic, partition), due, sent, now);
    if (unplaced.failingSince != NOT_FAILING) {
      close(unplaced, due, sent, now);
    }
    unplaced.lastAcknowledged = now;
  }

  void unacknowledged(int topic, int partition, long sent, long now) {
    Gap gap = partition < 0 ? unplaced : partitions.get(topic, partition);
    gap.failingSince = Math.min(gap.failingSince, Math.max(sent, gap.lastAcknowledged));
    gap.lastFailure = now;
  }

  /** Counts the outages that never ended. */
  void finish() {
    offer(unplaced.failingSince, unplaced.lastFailure);
    partitions.forEach((partition, gap) -> offer(gap.failingSince, gap.lastFailure));
  }

  /** The longest outage that has ended since the last call. */
  Outage takeLongest() {
    Outage longest = new Outage(longestStart / 1_000_000, longestEnd / 1_000_000);
    longestStart = 0;
    longestEnd = 0;
    return longest;
  }

  private void close(Gap gap, long due, long sent, long now) {
    if (gap.failingSince != NOT_FAILING) {
      boolean waitedThroughout = due <= gap.lastFailure;
      offer(gap.failingSince, waitedThroughout ? now : gap.lastFailure);
      gap.failingSince = NOT_FAILING;
    }
    offer(Math.max(sent, gap.lastAcknowledged), now);
    gap.lastAcknowledged = now;
  }

  private void offer(long start, long end) {
    if (start != NOT_FAILING && end - start > longestEnd - longestStart) {
      longestStart = start;
      longestEnd = end;
    }
  }
}
