package io.mqlab.engine.judge;

import static io.mqlab.engine.record.ledger.Bitmaps.both;
import static io.mqlab.engine.record.ledger.Bitmaps.minus;
import static io.mqlab.engine.record.ledger.Bitmaps.union;

import io.mqlab.api.broker.Partition;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.ledger.Bitmaps;
import io.mqlab.engine.record.ledger.LedgerState;
import io.mqlab.engine.record.ledger.ReadMessages;
import io.mqlab.engine.record.ledger.SentMessages;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Draws the counts from a ledger. */
final class LedgerAccount {
  private final RecordedRun run;
  private final LedgerState state;
  private final SentMessages sent;
  private final List<ReadMessages> groups;
  private final ReadMessages log;
  private final Evidence evidence;
  // With no consumers, the last read of the log is the only delivery that there is.
  private final List<ReadMessages> readers;

  LedgerAccount(RecordedRun run) {
    this.run = run;
    this.state = run.ledger();
    this.sent = state.sent();
    this.groups = state.groups();
    this.log = state.log();
    this.evidence = run.evidence();
    this.readers = groups.isEmpty() && evidence.logRead() ? List.of(log) : groups;
  }

  MessageAccount account() {
    if (run.plan().readsOnly()) {
      Long received = run.first().clients().measured().received();
      MessageCounts counts =
          new MessageCounts(
              null, null, null, null, received, null, null, null, null, null, null, null, null);
      return new MessageAccount(counts, List.of(), null, Map.of(), List.of());
    }
    long attempted = IntStream.range(0, sent.producers()).mapToLong(sent::attempted).sum();
    long acknowledged = count(sent::acknowledged);
    long failed = count(sent::failed);
    long missing = count(this::missed) - expiredBefore(readers);
    long removed = count(producer -> state.missedBy(readers, producer)) - missing;
    boolean explained = evidence.explainsAbsence(sent.everyOffsetKnown());
    long lost = evidence.drained() && explained ? missing : 0;
    Long truncated = truncated(explained);

    LossSpans spans = new LossSpans(run.phases().endMs());
    mark(LossSpan.Kind.LOST, this::missed, lost, spans);
    mark(LossSpan.Kind.TRUNCATED, this::erased, truncated == null ? 0 : truncated, spans);

    // A missing shard may have read whatever the others did not.
    boolean read = run.whole() && !readers.isEmpty();
    boolean consumed = !groups.isEmpty();
    MessageCounts counts =
        new MessageCounts(
            attempted,
            acknowledged,
            failed,
            attempted - acknowledged - failed,
            consumed ? overGroups(ReadMessages::received) : null,
            read && lost == missing ? lost : null,
            truncated,
            read ? missing - lost : null,
            read ? removed : null,
            consumed ? groups.stream().mapToLong(ReadMessages::duplicates).sum() : null,
            consumed ? overGroups((it, p) -> both(it.overtaken(p), sent.acknowledged(p))) : null,
            consumed ? state.corrupted().get() : null,
            consumed
                ? state.neverSent().get() + count(p -> both(receivedByAny(p), sent.failed(p)))
                : null);
    Long stillInLog =
        evidence.logRead() ? Math.min(lost, count(p -> both(missed(p), log.received(p)))) : null;
    return new MessageAccount(counts, spans.inOrder(), stillInLog, Map.of(), List.of());
  }

  private @Nullable Long truncated(boolean explained) {
    if (!evidence.logRead() || groups.isEmpty()) {
      return null;
    }
    long erased = count(this::erased) - expiredAfterDelivery();
    return explained || erased <= 0 ? Long.valueOf(Math.max(0, erased)) : null;
  }

  /** Acknowledged, and for some reader neither delivered nor removed by a rule. */
  private Roaring64NavigableMap missed(int producer) {
    Roaring64NavigableMap acknowledged = sent.acknowledged(producer);
    return union(
        readers.stream().map(it -> minus(acknowledged, it.receivedOrRemoved(producer))).toList());
  }

  /** Acknowledged, delivered to every group, and absent from the last read. */
  private Roaring64NavigableMap erased(int producer) {
    return minus(
        minus(sent.acknowledged(producer), state.missedBy(readers, producer)),
        log.received(producer));
  }

  private Roaring64NavigableMap receivedByAny(int producer) {
    return union(groups.stream().map(group -> group.received(producer)).toList());
  }

  /** Acknowledged offsets that retention deleted before some one of these had read them. */
  private long expiredBefore(List<ReadMessages> some) {
    long expired = 0;
    for (Map.Entry<Partition, Long> start : evidence.starts().entrySet()) {
      Roaring64NavigableMap deleted = sent.offsets(start.getKey());
      deleted.and(Bitmaps.below(start.getValue()));
      expired +=
          union(some.stream().map(it -> minus(deleted, it.offsets(start.getKey()))).toList())
              .getLongCardinality();
    }
    return expired;
  }

  private long expiredAfterDelivery() {
    return expiredBefore(Stream.concat(groups.stream(), Stream.of(log)).toList())
        - expiredBefore(groups);
  }

  /** Retention takes the oldest, so where it accounts for some of a set, the newest are marked. */
  private void mark(
      LossSpan.Kind kind, IntFunction<Roaring64NavigableMap> sets, long wanted, LossSpans spans) {
    if (wanted == 0) {
      return;
    }
    long all = count(sets);
    long seen = 0;
    long marked = 0;
    for (int producer = 0; producer < sent.producers(); producer++) {
      Roaring64NavigableMap set = sets.apply(producer);
      seen += set.getLongCardinality();
      long share = Math.round((double) wanted * seen / all);
      for (var newest = set.getReverseLongIterator();
          marked < share && newest.hasNext();
          marked++) {
        long sequence = newest.next();
        spans.add(
            kind,
            sent.acknowledgedAtMs(producer, sequence),
            sent.acknowledgedBy(producer, sequence));
      }
    }
  }

  private long overGroups(BiFunction<ReadMessages, Integer, Roaring64NavigableMap> sets) {
    return groups.stream().mapToLong(group -> count(producer -> sets.apply(group, producer))).sum();
  }

  private long count(IntFunction<Roaring64NavigableMap> ofProducer) {
    return IntStream.range(0, sent.producers())
        .mapToLong(producer -> ofProducer.apply(producer).getLongCardinality())
        .sum();
  }
}
