package io.mqlab.engine.record.ledger;

import io.mqlab.api.broker.SendError;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.store.run.RunFolder;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Records one shard's messages in {@link LedgerState}, at any rate and for any length of run. It
 * knows what its own producers sent, and takes other shards' messages on trust.
 */
public final class Ledger implements Recorder {
  // No scenario sends so many, and a set of sequence numbers holds no more.
  private static final long BEYOND_ANY_SEQUENCE = 1L << 44;

  private final LedgerState state;
  private final SentMessages sent;
  private final BitSet own = new BitSet();
  private final RunFolder folder;
  private final Digest.Sum acknowledged = new Digest.Sum();
  private final Digest.Sum delivered = new Digest.Sum();
  private final Map<Integer, Roaring64NavigableMap> awaited = new HashMap<>();
  private final boolean shared;
  private volatile boolean strictCountingEnded;
  private volatile boolean complete;

  /** Only a ledger that is {@code shared} among workers keeps digests. */
  public Ledger(RunPlan plan, Shard shard, boolean shared, RunFolder folder) {
    this.state = LedgerState.of(plan);
    this.sent = state.sent();
    this.shared = shared;
    this.folder = folder;
    shard.producers(sent.producers()).forEach(own::set);
  }

  public LedgerState state() {
    return state;
  }

  public Digest acknowledgedSoFar() {
    return acknowledged.digest();
  }

  public Digest deliveredSoFar() {
    return delivered.digest();
  }

  /**
   * The workers' consumers are about to leave their groups, which can bring messages again through
   * no fault of the broker's. From now on a delivery only shows that its message is not lost.
   *
   * @param complete whether every group has had every message, so that nothing more need be heard
   */
  public void endStrictCounting(boolean complete) {
    this.complete = complete;
    this.strictCountingEnded = true;
  }

  @Override
  public void attempted(int producer, long sequence) {
    sent.attempted(producer, sequence);
  }

  @Override
  public void acknowledged(
      int producer, long first, int count, Place place, @Nullable String node, long nanos) {
    sent.acknowledge(producer, first, count, place, node, nanos);
    if (shared) {
      acknowledged.add(producer, first, count, 1);
    }
  }

  @Override
  public void unacknowledged(int producer, long first, int count, SendError error) {
    if (error.certainlyNotWritten()) {
      sent.fail(producer, first, count);
    }
  }

  @Override
  public boolean delivered(Reader reader, int producer, long sequence, Place place) {
    ReadMessages group = state.groups().get(reader.group());
    if (strictCountingEnded) {
      return !complete
          && wasAttempted(producer, sequence)
          && group.receiveLate(producer, sequence, place);
    }
    if (!wasAttempted(producer, sequence)) {
      state.neverSent().incrementAndGet();
      return false;
    }
    boolean first = group.receive(producer, sequence, place);
    if (first && shared) {
      delivered.add(producer, sequence, 1, Digest.weight(reader.group()));
    }
    return first;
  }

  @Override
  public boolean deliveredAnew(Reader reader, int producer, long first, int count, Place place) {
    return !shared
        && wasAttempted(producer, first)
        && wasAttempted(producer, first + count - 1)
        && state.groups().get(reader.group()).receiveAnew(producer, first, count, place);
  }

  @Override
  public void corrupted(Reader reader) {
    state.corrupted().incrementAndGet();
  }

  @Override
  public void inLog(int producer, long sequence, Place place) {
    if (wasAttempted(producer, sequence)) {
      state.log().receive(producer, sequence, place);
    }
  }

  @Override
  public void removed(int group, int producer, long sequence) {
    if (wasAttempted(producer, sequence) && group >= 0 && group < state.groups().size()) {
      state.groups().get(group).markRemoved(producer, sequence);
    }
  }

  @Override
  public boolean allDelivered() {
    return shared ? complete : allHave(state.groups());
  }

  @Override
  public OptionalLong overdue() {
    if (shared || state.groups().isEmpty()) {
      return OptionalLong.empty();
    }
    long overdue = 0;
    for (int producer = 0; producer < sent.producers(); producer++) {
      Roaring64NavigableMap missed = state.missedBy(state.groups(), producer);
      Roaring64NavigableMap before =
          missed.isEmpty() ? awaited.remove(producer) : awaited.put(producer, missed);
      overdue += before == null ? 0 : Bitmaps.both(before, missed).getLongCardinality();
    }
    return OptionalLong.of(overdue);
  }

  @Override
  public boolean allInLog() {
    return !shared && allHave(List.of(state.log()));
  }

  private boolean allHave(List<ReadMessages> readers) {
    return own.stream().allMatch(producer -> state.missedBy(readers, producer).isEmpty());
  }

  /** A repeated delivery shows that a consumer lost its place, or its broker. */
  @Override
  public boolean hintsAtErasure(List<Place> logEnds) {
    return sent.reusedOffsets() > 0
        || sent.beyond(logEnds) > 0
        || state.groups().stream().anyMatch(group -> group.duplicates() > 0);
  }

  @Override
  public void finish(Evidence evidence) {
    Path file = folder.shardLedger();
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file))))) {
      state.writeTo(out);
    } catch (IOException e) {
      throw RunFolder.unwritable(file, e);
    }
    state.export(folder);
  }

  private boolean wasAttempted(int producer, long sequence) {
    return producer >= 0
        && producer < sent.producers()
        && sequence >= 0
        && sequence < (own.get(producer) ? sent.attempted(producer) : BEYOND_ANY_SEQUENCE);
  }
}
