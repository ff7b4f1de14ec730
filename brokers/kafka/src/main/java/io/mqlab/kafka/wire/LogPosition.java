package io.mqlab.kafka.wire;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** Where a consumer is in one partition, and under which leaders it got there. */
final class LogPosition {
  private static final int MOST_EPOCHS = 100;

  final int topic;
  final TopicPartition partition;

  /** The next to be handed over. */
  long offset;

  boolean fetching;
  long notBeforeNanos;
  // The first offset that was read of each.
  private final NavigableMap<Integer, Long> epochStarts = new TreeMap<>();
  private int epoch = -1;

  LogPosition(int topic, TopicPartition partition, long offset) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
  }

  /** That of the last batch, or -1. */
  int epoch() {
    return epoch;
  }

  /** Notes the leader's epoch of the batch that holds the present offset. */
  void entered(int batchEpoch) {
    if (batchEpoch > epoch) {
      epoch = batchEpoch;
      epochStarts.put(epoch, offset);
      if (epochStarts.size() > MOST_EPOCHS) {
        epochStarts.pollFirstEntry();
      }
    }
  }

  /**
   * The leader's log leaves what was read at the end of this epoch, so what follows is read anew.
   */
  void diverged(int lastShared, long itsEnd) {
    NavigableMap<Integer, Long> later = epochStarts.tailMap(lastShared, false);
    offset =
        Math.min(
            Math.min(offset, itsEnd), later.isEmpty() ? offset : later.firstEntry().getValue());
    later.clear();
    epoch = epochStarts.isEmpty() ? -1 : epochStarts.lastKey();
  }

  void reset(long start) {
    offset = start;
    epoch = -1;
    epochStarts.clear();
  }
}
