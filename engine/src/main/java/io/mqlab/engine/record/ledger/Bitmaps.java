package io.mqlab.engine.record.ledger;

import io.mqlab.api.broker.Partition;
import io.mqlab.engine.record.PartitionTable;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Set arithmetic that leaves its operands as they were. */
public final class Bitmaps {
  private Bitmaps() {}

  public static Roaring64NavigableMap below(long limit) {
    Roaring64NavigableMap range = new Roaring64NavigableMap();
    if (limit > 0) {
      range.addRange(0, limit);
    }
    return range;
  }

  public static Roaring64NavigableMap minus(
      Roaring64NavigableMap left, Roaring64NavigableMap right) {
    Roaring64NavigableMap result = union(List.of(left));
    result.andNot(right);
    return result;
  }

  public static Roaring64NavigableMap both(
      Roaring64NavigableMap left, Roaring64NavigableMap right) {
    return minus(left, minus(left, right));
  }

  public static Roaring64NavigableMap union(List<Roaring64NavigableMap> sets) {
    Roaring64NavigableMap result = new Roaring64NavigableMap();
    sets.forEach(result::or);
    return result;
  }

  /** Roaring's portable 64-bit format, in Base64. */
  static String encode(Roaring64NavigableMap bitmap) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      bitmap.serializePortable(new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  static Roaring64NavigableMap read(DataInput in) throws IOException {
    Roaring64NavigableMap bitmap = new Roaring64NavigableMap();
    bitmap.deserializePortable(in);
    return bitmap;
  }

  static void write(PartitionTable<SequenceSet> table, DataOutput out) throws IOException {
    Map<Partition, SequenceSet> sets = new LinkedHashMap<>();
    table.forEach(sets::put);
    out.writeInt(sets.size());
    for (Map.Entry<Partition, SequenceSet> set : sets.entrySet()) {
      write(set.getKey(), out);
      set.getValue().writeTo(out);
    }
  }

  static void add(DataInput in, PartitionTable<SequenceSet> table) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      table.get(in.readInt(), in.readInt()).restore(read(in));
    }
  }

  static void write(Partition partition, DataOutput out) throws IOException {
    out.writeInt(partition.topic());
    out.writeInt(partition.index());
  }
}
