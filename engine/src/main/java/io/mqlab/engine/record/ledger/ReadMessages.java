package io.mqlab.engine.record.ledger;

import io.mqlab.api.broker.Partition;
import io.mqlab.engine.record.PartitionTable;
import io.mqlab.engine.record.Recorder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** What one group, or the last read of the log, was given. */
public final class ReadMessages {
  private static final class OfProducer {
    final SequenceSet received = new SequenceSet();
    final SequenceSet overtaken = new SequenceSet();
    final SequenceSet removed = new SequenceSet();
    // In a shard: the part of what was received that came after strict counting ended.
    final SequenceSet late = new SequenceSet();
    // In a merge: the rest, from all the shards.
    final SequenceSet timely = new SequenceSet();
    final PartitionTable<long[]> highest = new PartitionTable<>(() -> new long[] {-1});
  }

  private final List<OfProducer> producers;
  private final PartitionTable<SequenceSet> offsets = new PartitionTable<>(SequenceSet::new);
  private final Set<Partition> readByShards = new HashSet<>();
  private long duplicates;
  private long repeats;
  private boolean split;

  ReadMessages(int count) {
    producers = Stream.generate(OfProducer::new).limit(count).toList();
  }

  /** Returns whether this is the first delivery. */
  synchronized boolean receive(int producer, long sequence, Recorder.Place place) {
    noteOffset(place);
    OfProducer own = producers.get(producer);
    if (!own.received.add(sequence)) {
      duplicates++;
      return false;
    }
    long[] highest = own.highest.get(place.topic(), place.partition());
    if (sequence < highest[0]) {
      own.overtaken.add(sequence);
    } else {
      highest[0] = sequence;
    }
    return true;
  }

  /** As {@link #receive} for each, if none is a repeat or overtaken. Otherwise it does nothing. */
  synchronized boolean receiveAnew(int producer, long first, int count, Recorder.Place place) {
    OfProducer own = producers.get(producer);
    long[] highest = own.highest.get(place.topic(), place.partition());
    if (first < highest[0] || own.received.hasAny(first, count)) {
      return false;
    }
    own.received.addAll(first, count);
    highest[0] = first + count - 1;
    offsets.get(place.topic(), place.partition()).addAll(place.offset(), count);
    return true;
  }

  /** As {@link #receive}, for a delivery that says nothing of duplicates or of order. */
  synchronized boolean receiveLate(int producer, long sequence, Recorder.Place place) {
    noteOffset(place);
    OfProducer own = producers.get(producer);
    return own.received.add(sequence) && own.late.add(sequence);
  }

  private void noteOffset(Recorder.Place place) {
    if (place.offset() >= 0) {
      offsets.get(place.topic(), place.partition()).add(place.offset());
    }
  }

  /** The broker removed this message by a rule, so the group need not have it. */
  synchronized void markRemoved(int producer, long sequence) {
    producers.get(producer).removed.add(sequence);
  }

  public synchronized Roaring64NavigableMap receivedOrRemoved(int producer) {
    return Bitmaps.union(List.of(received(producer), producers.get(producer).removed.toBitmap()));
  }

  public synchronized Roaring64NavigableMap received(int producer) {
    return producers.get(producer).received.toBitmap();
  }

  /** Messages first delivered after a later one of the same producer and partition. */
  public synchronized Roaring64NavigableMap overtaken(int producer) {
    return producers.get(producer).overtaken.toBitmap();
  }

  public synchronized Roaring64NavigableMap offsets(Partition partition) {
    return offsets.get(partition.topic(), partition.index()).toBitmap();
  }

  public synchronized long duplicates() {
    return duplicates;
  }

  /** In a merge: how often a shard took for a first delivery what another had too. */
  public synchronized long repeats() {
    return repeats;
  }

  /** In a merge: whether several shards read one partition. */
  public synchronized boolean split() {
    return split;
  }

  /** In a merge: forgets the producer's messages from this one on, and returns their number. */
  synchronized long discardFrom(int producer, long sequence) {
    return producers.get(producer).received.dropRestoredFrom(sequence);
  }

  synchronized void writeTo(DataOutput out) throws IOException {
    Set<Partition> read = new LinkedHashSet<>();
    for (OfProducer own : producers) {
      for (SequenceSet set : List.of(own.received, own.late, own.overtaken, own.removed)) {
        set.writeTo(out);
      }
      own.highest.forEach((partition, unused) -> read.add(partition));
    }
    Bitmaps.write(offsets, out);
    out.writeLong(duplicates);
    out.writeInt(read.size());
    for (Partition partition : read) {
      Bitmaps.write(partition, out);
    }
  }

  /** Adds another shard's. What both had is a duplicate. */
  synchronized void add(DataInput in) throws IOException {
    for (OfProducer own : producers) {
      Roaring64NavigableMap received = Bitmaps.read(in);
      Roaring64NavigableMap timely = Bitmaps.minus(received, Bitmaps.read(in));
      repeats += Bitmaps.both(received, own.received.toBitmap()).getLongCardinality();
      duplicates += Bitmaps.both(timely, own.timely.toBitmap()).getLongCardinality();
      own.received.restore(received);
      own.timely.restore(timely);
      own.overtaken.restore(Bitmaps.read(in));
      own.removed.restore(Bitmaps.read(in));
    }
    Bitmaps.add(in, offsets);
    duplicates += in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      split |= !readByShards.add(new Partition(in.readInt(), in.readInt()));
    }
  }

  /** In a merge: the messages that no shard had before strict counting ended. */
  public synchronized long late() {
    return producers.stream()
        .mapToLong(
            it -> Bitmaps.minus(it.received.toBitmap(), it.timely.toBitmap()).getLongCardinality())
        .sum();
  }
}
