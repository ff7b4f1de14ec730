package io.mqlab.engine.record.ledger;

import io.mqlab.api.broker.Partition;
import io.mqlab.engine.record.PartitionTable;
import io.mqlab.engine.record.Recorder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** What the producers did. */
public final class SentMessages {
  private static final class OfProducer {
    // Written by the producer's own thread, which need not wait for the acknowledgements' lock.
    final AtomicLong attempted = new AtomicLong();
    final SequenceSet acknowledged = new SequenceSet();
    final SequenceSet failed = new SequenceSet();
    final AcknowledgementTimes times;
    // By sequence number. Only a history, which is bounded, names them.
    final Map<Long, String> nodes = new HashMap<>();

    OfProducer(int producers) {
      times = new AcknowledgementTimes(producers);
    }
  }

  private final List<OfProducer> producers;
  private final PartitionTable<SequenceSet> offsets = new PartitionTable<>(SequenceSet::new);
  private boolean everyOffsetKnown = true;

  SentMessages(int count) {
    producers = Stream.generate(() -> new OfProducer(count)).limit(count).toList();
  }

  public int producers() {
    return producers.size();
  }

  void attempted(int producer, long sequence) {
    producers.get(producer).attempted.lazySet(sequence + 1);
  }

  public long attempted(int producer) {
    return producers.get(producer).attempted.get();
  }

  synchronized void acknowledge(
      int producer,
      long first,
      int count,
      Recorder.Place place,
      @Nullable String node,
      long nanos) {
    OfProducer own = producers.get(producer);
    own.acknowledged.addAll(first, count);
    own.times.note(first, nanos / 1_000_000);
    if (node != null) {
      own.nodes.put(first, node);
    }
    if (place.offset() < 0) {
      everyOffsetKnown = false;
    } else {
      offsets.get(place.topic(), place.partition()).addAll(place.offset(), count);
    }
  }

  synchronized void fail(int producer, long first, int count) {
    producers.get(producer).failed.addAll(first, count);
  }

  public synchronized Roaring64NavigableMap acknowledged(int producer) {
    return producers.get(producer).acknowledged.toBitmap();
  }

  public synchronized Roaring64NavigableMap failed(int producer) {
    return producers.get(producer).failed.toBitmap();
  }

  public synchronized long acknowledgedAtMs(int producer, long sequence) {
    return producers.get(producer).times.millisOf(sequence);
  }

  public synchronized @Nullable String acknowledgedBy(int producer, long sequence) {
    return producers.get(producer).nodes.get(sequence);
  }

  public synchronized Roaring64NavigableMap offsets(Partition partition) {
    return offsets.get(partition.topic(), partition.index()).toBitmap();
  }

  public synchronized boolean everyOffsetKnown() {
    return everyOffsetKnown;
  }

  /** How many messages were acknowledged at an offset that another had been given. */
  public synchronized long reusedOffsets() {
    LongAdder reused = new LongAdder();
    producers.forEach(own -> reused.add(own.acknowledged.toBitmap().getLongCardinality()));
    offsets.forEach((partition, set) -> reused.add(-set.toBitmap().getLongCardinality()));
    return everyOffsetKnown ? reused.sum() : 0;
  }

  /** How many acknowledged offsets lie beyond the ends of their partitions. */
  public long beyond(List<Recorder.Place> ends) {
    return ends.stream()
        .map(end -> Bitmaps.minus(offsets(end.inPartition()), Bitmaps.below(end.offset())))
        .mapToLong(Roaring64NavigableMap::getLongCardinality)
        .sum();
  }

  synchronized void writeTo(DataOutput out) throws IOException {
    for (OfProducer own : producers) {
      out.writeLong(own.attempted.get());
      own.acknowledged.writeTo(out);
      own.failed.writeTo(out);
      own.times.writeTo(out);
    }
    Bitmaps.write(offsets, out);
    out.writeBoolean(everyOffsetKnown);
  }

  /** Adds another shard's. */
  synchronized void add(DataInput in) throws IOException {
    for (OfProducer own : producers) {
      own.attempted.addAndGet(in.readLong());
      own.acknowledged.restore(Bitmaps.read(in));
      own.failed.restore(Bitmaps.read(in));
      own.times.add(in);
    }
    Bitmaps.add(in, offsets);
    everyOffsetKnown &= in.readBoolean();
  }
}
