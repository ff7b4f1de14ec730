package io.mqlab.engine.record.ledger;

import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.RunResult;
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
 * What a {@link Ledger} holds, in compressed bitmaps. The ledgers of a run's shards add up to those
 * that one process would have kept.
 *
 * @param log what the last read of the log found
 */
public record LedgerState(
    SentMessages sent,
    List<ReadMessages> groups,
    ReadMessages log,
    AtomicLong corrupted,
    AtomicLong neverSent) {

  /** An empty one. A run that only times its reading has one producer, which writes beforehand. */
  public static LedgerState of(RunPlan plan) {
    int producers = Math.max(1, plan.producers());
    return new LedgerState(
        new SentMessages(producers),
        Stream.generate(() -> new ReadMessages(producers)).limit(plan.groups()).toList(),
        new ReadMessages(producers),
        new AtomicLong(),
        new AtomicLong());
  }

  /** The producer's acknowledged messages that at least one of these readers has not had. */
  public Roaring64NavigableMap missedBy(List<ReadMessages> readers, int producer) {
    Roaring64NavigableMap acknowledged = sent.acknowledged(producer);
    return Bitmaps.union(
        readers.stream().map(it -> Bitmaps.minus(acknowledged, it.received(producer))).toList());
  }

  void writeTo(DataOutput out) throws IOException {
    sent.writeTo(out);
    for (ReadMessages group : groups) {
      group.writeTo(out);
    }
    log.writeTo(out);
    out.writeLong(corrupted.get());
    out.writeLong(neverSent.get());
  }

  /** Adds what a shard has written. */
  public void add(DataInput in) throws IOException {
    sent.add(in);
    for (ReadMessages group : groups) {
      group.add(in);
    }
    log.add(in);
    corrupted.addAndGet(in.readLong());
    neverSent.addAndGet(in.readLong());
  }

  /** Checks the deliveries from this producer that other shards took on trust. */
  public void discardNeverSent(int producer) {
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
