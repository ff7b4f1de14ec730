package io.mqlab.engine.record.ledger;

import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A set of numbers that arrive roughly in order. Adding sets one bit; a chunk that fills up joins a
 * run of full ones, so a set without gaps takes the same memory at any size. Not thread-safe.
 */
final class SequenceSet {
  private static final int CHUNK_BITS = 14;
  private static final int CHUNK_SIZE = 1 << CHUNK_BITS;

  private static final class Chunk {
    final BitSet members = new BitSet(0);
    int size;
  }

  private final RoaringBitmap fullChunks = new RoaringBitmap();
  private final Map<Integer, Chunk> partialChunks = new HashMap<>();
  private Chunk latest = new Chunk();
  private int latestIndex = -1;
  private @Nullable Roaring64NavigableMap restored;

  /** Returns whether the number is new. */
  boolean add(long number) {
    int bit = (int) number & (CHUNK_SIZE - 1);
    if (!moveToChunkOf(number) || latest.members.get(bit)) {
      return false;
    }
    latest.members.set(bit);
    grew(1);
    return true;
  }

  /** Adds consecutive numbers. */
  void addAll(long first, int count) {
    if (count == 1) {
      add(first);
      return;
    }
    long end = first + count;
    for (long from = first; from < end; from = (from | (CHUNK_SIZE - 1)) + 1) {
      if (moveToChunkOf(from)) {
        int low = (int) from & (CHUNK_SIZE - 1);
        int high = (int) Math.min(CHUNK_SIZE, low + (end - from));
        BitSet members = latest.members;
        int next = members.nextSetBit(low);
        int known = next < 0 || next >= high ? 0 : members.get(low, high).cardinality();
        members.set(low, high);
        grew(high - low - known);
      }
    }
  }

  /** Whether it has any of these consecutive numbers. */
  boolean hasAny(long first, int count) {
    long end = first + count;
    for (long from = first; from < end; from = (from | (CHUNK_SIZE - 1)) + 1) {
      int low = (int) from & (CHUNK_SIZE - 1);
      int next = moveToChunkOf(from) ? latest.members.nextSetBit(low) : low;
      if (next >= 0 && next - low < end - from) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the chunk has room. If so it is now the latest. */
  private boolean moveToChunkOf(long number) {
    int index = Math.toIntExact(number >>> CHUNK_BITS);
    if (index != latestIndex) {
      if (fullChunks.contains(index)) {
        return false;
      }
      latest = partialChunks.computeIfAbsent(index, unused -> new Chunk());
      latestIndex = index;
    }
    return latest.size < CHUNK_SIZE;
  }

  private void grew(int by) {
    latest.size += by;
    if (latest.size == CHUNK_SIZE) {
      partialChunks.remove(latestIndex);
      fullChunks.add(latestIndex);
      fullChunks.runOptimize();
    }
  }

  void writeTo(DataOutput out) throws IOException {
    toBitmap().serializePortable(out);
  }

  /** Takes in a saved set. Only {@link #toBitmap} knows of its numbers. */
  void restore(Roaring64NavigableMap saved) {
    if (restored == null) {
      restored = saved;
    } else {
      restored.or(saved);
    }
  }

  /** Drops the restored numbers from this one on, and returns how many they were. */
  long dropRestoredFrom(long limit) {
    if (restored == null) {
      return 0;
    }
    long before = restored.getLongCardinality();
    restored = Bitmaps.both(restored, Bitmaps.below(limit));
    return before - restored.getLongCardinality();
  }

  /** A copy for set arithmetic. */
  Roaring64NavigableMap toBitmap() {
    Roaring64NavigableMap bitmap = new Roaring64NavigableMap();
    for (long from = fullChunks.nextValue(0); from >= 0; ) {
      long to = fullChunks.nextAbsentValue((int) from);
      bitmap.addRange(from << CHUNK_BITS, to << CHUNK_BITS);
      from = fullChunks.nextValue((int) to);
    }
    partialChunks.forEach(
        (index, chunk) -> {
          long base = (long) index << CHUNK_BITS;
          for (int from = chunk.members.nextSetBit(0); from >= 0; ) {
            int to = chunk.members.nextClearBit(from);
            bitmap.addRange(base + from, base + to);
            from = chunk.members.nextSetBit(to);
          }
        });
    if (restored != null) {
      bitmap.or(restored);
    }
    bitmap.runOptimize();
    return bitmap;
  }
}
