package io.mqlab.engine.record;

import io.mqlab.api.result.RunResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * What a {@link Ledger} holds, in compressed bitmaps. The books of a run's shards add up to those
 * that one process would have kept.
 *
 * @param log what the last read of the log found
 */
public record Books(
    SentBook sent,
    List<ReadBook> groups,
    ReadBook log,
    AtomicLong corrupted,
    AtomicLong neverSent) {

  /** Empty books. A run that only times its reading has one producer, which writes beforehand. */
  static Books of(RunPlan plan) {
    int producers = Math.max(1, plan.producers());
    return new Books(
        new SentBook(producers),
        Stream.generate(() -> new ReadBook(producers)).limit(plan.groups()).toList(),
        new ReadBook(producers),
        new AtomicLong(),
        new AtomicLong());
  }

  /** The producer's acknowledged messages that at least one of these readers has not had. */
  public Roaring64NavigableMap missedBy(List<ReadBook> readers, int producer) {
    Roaring64NavigableMap acknowledged = sent.acknowledged(producer);
    return Bitmaps.union(
        readers.stream().map(it -> Bitmaps.minus(acknowledged, it.received(producer))).toList());
  }

  void writeTo(DataOutput out) throws IOException {
    sent.writeTo(out);
    for (ReadBook group : groups) {
      group.writeTo(out);
    }
    log.writeTo(out);
    out.writeLong(corrupted.get());
    out.writeLong(neverSent.get());
  }

  /** Adds what a shard has written. */
  void add(DataInput in) throws IOException {
    sent.add(in);
    for (ReadBook group : groups) {
      group.add(in);
    }
    log.add(in);
    corrupted.addAndGet(in.readLong());
    neverSent.addAndGet(in.readLong());
  }

  /** Checks the deliveries from this producer that other shards took on trust. */
  void discardNeverSent(int producer) {
    groups.forEach(it -> neverSent.addAndGet(it.discardFrom(producer, sent.attempted(producer))));
  }

  private record SavedProducer(
      long attempted, String acknowledged, String failed, List<String> receivedByGroup) {}

  private record Saved(int format, List<SavedProducer> producers) {}

  /** Writes {@code ledger.json}, which is for other programs. */
  public void export(RunFolder folder) {
    List<SavedProducer> producers =
        IntStream.range(0, sent.producers())
            .mapToObj(
                producer ->
                    new SavedProducer(
                        sent.attempted(producer),
                        Bitmaps.encode(sent.acknowledged(producer)),
                        Bitmaps.encode(sent.failed(producer)),
                        groups.stream().map(it -> Bitmaps.encode(it.received(producer))).toList()))
            .toList();
    folder.write(folder.ledger(), Json.indented(new Saved(RunResult.FORMAT, producers)) + "\n");
  }
}
