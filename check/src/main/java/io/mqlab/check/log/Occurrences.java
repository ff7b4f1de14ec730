package io.mqlab.check.log;

import io.mqlab.check.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every time that a message was seen somewhere: in an acknowledgement, a delivery or the last read.
 * Occurrences are numbered in the order in which they were added, and kept in columns.
 */
final class Occurrences {
  static final long NO_OFFSET = -1;

  /** A topic and a partition, as the history names them. */
  record Partition(@Nullable Object topic, @Nullable Object index) {}

  private final Map<Partition, Integer> partitionIds = new HashMap<>();
  private final List<Partition> partitions = new ArrayList<>();
  private final List<Long2IntOpenHashMap> firstAtOffset = new ArrayList<>();
  private final IntArrayList positions = new IntArrayList();
  private final IntArrayList messages = new IntArrayList();
  private final IntArrayList partitionColumn = new IntArrayList();
  private final LongArrayList offsets = new LongArrayList();
  private final IntArrayList places = new IntArrayList();

  int add(int position, int message, Partition where, long offset) {
    int occurrence = size();
    int partition = partitionIds.computeIfAbsent(where, unused -> partitions.size());
    if (partition == partitions.size()) {
      partitions.add(where);
      firstAtOffset.add(new Long2IntOpenHashMap());
    }
    // A negative partition is one that the client did not learn, and an offset in it says nothing.
    boolean placed = offset >= 0 && !(where.index() instanceof Long index && index < 0);
    positions.add(position);
    messages.add(message);
    partitionColumn.add(partition);
    offsets.add(placed ? offset : NO_OFFSET);
    places.add(
        placed
            ? firstAtOffset.get(partition).computeIfAbsent(offset, (long unused) -> occurrence)
            : History.NONE);
    return occurrence;
  }

  int size() {
    return positions.size();
  }

  int position(int occurrence) {
    return positions.getInt(occurrence);
  }

  int message(int occurrence) {
    return messages.getInt(occurrence);
  }

  /** An index into {@link #partitions()}. */
  int partition(int occurrence) {
    return partitionColumn.getInt(occurrence);
  }

  Partition where(int occurrence) {
    return partitions.get(partition(occurrence));
  }

  List<Partition> partitions() {
    return partitions;
  }

  long offset(int occurrence) {
    return offsets.getLong(occurrence);
  }

  /** The first occurrence at the same offset of the same partition, which stands for that place. */
  int place(int occurrence) {
    return places.getInt(occurrence);
  }

  boolean placed(int occurrence) {
    return place(occurrence) != History.NONE;
  }

  /** One key for two numbers. */
  static long pair(int first, int second) {
    return ((long) first << Integer.SIZE) | Integer.toUnsignedLong(second);
  }
}
