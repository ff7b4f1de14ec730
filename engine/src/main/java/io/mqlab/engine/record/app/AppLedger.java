package io.mqlab.engine.record.app;

import io.mqlab.api.scenario.App;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What was seen of each message for an application, by its number. Any thread may use it.
 *
 * <p>A message's lane is its partition or, for HTTP, its instance. Those that are sent before and
 * after the load are probes: they show that the application is at work, and are not counted.
 */
public final class AppLedger {
  /** The number of the output that takes dead letters. The others count from 0. */
  public static final int DEAD_LETTERS = App.MOST_OUTPUTS;

  private static final int RESULTS = (1 << DEAD_LETTERS) - 1;
  private static final int FIRST_SAMPLE = 12;

  /** What can be known of a message. Its place among the stored bits never changes. */
  public enum Mark {
    ACKNOWLEDGED(0),
    /** It was certainly not written. */
    FAILED(1),
    /** It has been seen in an output or among the dead letters, if only for a time. */
    SEEN(2),
    /** It was found again in the same output. */
    REPEATED(3),
    /** It first came out after a later message of its lane, in the same part of an output. */
    OVERTAKEN(4),
    /** The relay saw its id go to the application. */
    DELIVERED(5),
    /** The relay saw its id go from the application to the broker. */
    FORWARDED(6),
    /** The application wrote its id to a connection, and the broker never got that. */
    DROPPED(7),
    /** The last read of the input found it. */
    IN_INPUT(8),
    /** At the end it was in a topic where the application had not got past it. */
    WAITING(9);

    private final int place;

    Mark(int place) {
      this.place = place;
    }

    private int bit() {
      return 2 << (DEAD_LETTERS + place);
    }
  }

  private record Route(int lane, int output, int partition) {}

  private final boolean posted;
  private final LongArrayList dueNanos = new LongArrayList();
  private final IntArrayList acknowledgedMs = new IntArrayList();
  private final IntArrayList seenMs = new IntArrayList();
  private final IntArrayList lanes = new IntArrayList();
  private final IntArrayList offsets = new IntArrayList();
  // A bit for each output that holds it, and above those the marks.
  private final IntArrayList bits = new IntArrayList();
  private final int[] bySetOfOutputs = new int[RESULTS + 1];
  private final Int2IntMap newestSeen = new Int2IntOpenHashMap();
  private final Int2IntMap newestAcknowledged = new Int2IntOpenHashMap();
  private final Map<Route, Long> furthest = new HashMap<>();
  private int first = Integer.MAX_VALUE;
  private int end = Integer.MAX_VALUE;
  private long repeats;

  /** Messages that are {@code posted} have no order, unless one was answered before the next. */
  public AppLedger(boolean posted) {
    this.posted = posted;
  }

  /** Returns the number of a message that is about to be sent. */
  public synchronized int add(long due, int lane) {
    dueNanos.add(due);
    lanes.add(lane);
    List.of(acknowledgedMs, seenMs, bits).forEach(column -> column.add(0));
    offsets.add(-1);
    return bits.size() - 1;
  }

  /** The messages from here on are the load. */
  public synchronized void beginLoad() {
    first = bits.size();
  }

  public synchronized void endLoad() {
    end = bits.size();
  }

  public synchronized void acknowledged(int message, int lane, long offset, long millis) {
    mark(message, Mark.ACKNOWLEDGED);
    lanes.set(message, lane);
    offsets.set(message, Math.toIntExact(offset));
    acknowledgedMs.set(message, clipped(millis));
    newestAcknowledged.mergeInt(lane, message, Math::max);
    noteNewest(message);
  }

  /** A number that was never given out is passed over. */
  public synchronized void mark(int message, Mark mark) {
    if (message < bits.size()) {
      bits.set(message, bits.getInt(message) | mark.bit());
    }
  }

  /** It is in this output. Returns whether that is the first sight of a result of the load. */
  public synchronized boolean found(int message, int output, int partition, long millis) {
    if (message >= bits.size()) {
      return false;
    }
    boolean fresh = !has(message, Mark.SEEN);
    if (fresh) {
      mark(message, Mark.SEEN);
      seenMs.set(message, clipped(millis));
      noteNewest(message);
    }
    boolean result = output != DEAD_LETTERS && counts(message);
    if (result && (bits.getInt(message) & 1 << output) != 0) {
      repeats++;
      mark(message, Mark.REPEATED);
    } else if (result) {
      checkOrder(message, new Route(lanes.getInt(message), output, partition));
    }
    setBits(message, bits.getInt(message) | 1 << output);
    return fresh && result;
  }

  /** Forgets what the results held, before they are read again from their start. */
  public synchronized void clearResults() {
    int cleared = RESULTS | Mark.REPEATED.bit() | Mark.OVERTAKEN.bit();
    for (int message = 0; message < bits.size(); message++) {
      setBits(message, bits.getInt(message) & ~cleared);
    }
    furthest.clear();
    repeats = 0;
  }

  public synchronized int size() {
    return bits.size();
  }

  /** The numbers of the load's messages so far. */
  public synchronized IntStream load() {
    return IntStream.range(Math.min(first, bits.size()), Math.min(end, bits.size()));
  }

  /** The numbers of the probes that went before it. */
  public synchronized IntStream firstProbes() {
    return IntStream.range(0, Math.min(first, bits.size()));
  }

  /** The numbers of those that came after it. */
  public synchronized IntStream lastProbes() {
    return IntStream.range(Math.min(end, bits.size()), bits.size());
  }

  /** Whether, from every lane that has had any out, one has come out that was due since then. */
  public synchronized boolean cameOutSince(long millis) {
    return newestSeen.values().intStream().allMatch(it -> dueMs(it) >= millis);
  }

  public synchronized boolean has(int message, Mark mark) {
    return (bits.getInt(message) & mark.bit()) != 0;
  }

  public synchronized long dueNanos(int message) {
    return dueNanos.getLong(message);
  }

  public long dueMs(int message) {
    return dueNanos(message) / 1_000_000;
  }

  public synchronized long acknowledgedMs(int message) {
    return acknowledgedMs.getInt(message);
  }

  public synchronized long seenMs(int message) {
    return seenMs.getInt(message);
  }

  public synchronized int lane(int message) {
    return lanes.getInt(message);
  }

  public synchronized long offset(int message) {
    return offsets.getInt(message);
  }

  /** A bit for each output that holds a result of it. */
  public synchronized int outputs(int message) {
    return bits.getInt(message) & RESULTS;
  }

  /** It is among the dead letters, and has no result. */
  public synchronized boolean dead(int message) {
    return (bits.getInt(message) & (RESULTS | 1 << DEAD_LETTERS)) == 1 << DEAD_LETTERS;
  }

  /**
   * The set of outputs that most of the load's messages reach, with any further one that all the
   * first of them reached: that output has died since.
   */
  public synchronized int usualOutputs() {
    int usual = 0;
    for (int set = 1; set <= RESULTS; set++) {
      usual = bySetOfOutputs[set] > (usual == 0 ? 0 : bySetOfOutputs[usual]) ? set : usual;
    }
    int atFirst =
        load()
            .map(this::outputs)
            .filter(set -> set != 0)
            .limit(FIRST_SAMPLE)
            .reduce((all, set) -> all & set)
            .orElse(0);
    return (atFirst & usual) == usual ? atFirst : usual;
  }

  /**
   * The load's acknowledged messages that have no result, and are no dead letters. If most messages
   * reach several outputs, one that reaches only some of those is missing too.
   */
  public synchronized int[] missing() {
    int usual = usualOutputs();
    return load()
        .filter(it -> has(it, Mark.ACKNOWLEDGED) && (bits.getInt(it) & 1 << DEAD_LETTERS) == 0)
        .filter(it -> outputs(it) == 0 || (outputs(it) != usual && (outputs(it) & ~usual) == 0))
        .toArray();
  }

  /** Results of the load beyond the first in the same output. */
  public synchronized long repeats() {
    return repeats;
  }

  /** For each lane from which anything has come out, the newest such message. */
  public synchronized Map<Integer, Integer> newestSeen() {
    return Map.copyOf(newestSeen);
  }

  public synchronized Map<Integer, Integer> newestAcknowledged() {
    return Map.copyOf(newestAcknowledged);
  }

  /** Whether a later message of its lane has come out. */
  public synchronized boolean passed(int message) {
    return newestSeen.getOrDefault(lanes.getInt(message), -1) > message;
  }

  public synchronized void writeTo(DataOutput out) throws IOException {
    out.writeBoolean(posted);
    out.writeInt(bits.size());
    out.writeInt(first);
    out.writeInt(end);
    out.writeLong(repeats);
    for (int message = 0; message < bits.size(); message++) {
      out.writeLong(dueNanos.getLong(message));
      for (IntArrayList column : List.of(lanes, offsets, acknowledgedMs, seenMs, bits)) {
        out.writeInt(column.getInt(message));
      }
    }
  }

  public static AppLedger read(DataInput in) throws IOException {
    AppLedger ledger = new AppLedger(in.readBoolean());
    int size = in.readInt();
    ledger.first = in.readInt();
    ledger.end = in.readInt();
    ledger.repeats = in.readLong();
    for (int message = 0; message < size; message++) {
      ledger.add(in.readLong(), in.readInt());
      int offset = in.readInt();
      int acknowledged = in.readInt();
      ledger.seenMs.set(message, in.readInt());
      ledger.setBits(message, in.readInt());
      if (ledger.has(message, Mark.ACKNOWLEDGED)) {
        ledger.acknowledged(message, ledger.lane(message), offset, acknowledged);
      }
    }
    return ledger;
  }

  private boolean counts(int message) {
    return message >= first && message < end;
  }

  private void setBits(int message, int changed) {
    if (counts(message)) {
      bySetOfOutputs[outputs(message)]--;
      bySetOfOutputs[changed & RESULTS]++;
    }
    bits.set(message, changed);
  }

  private void noteNewest(int message) {
    if (has(message, Mark.SEEN) && has(message, Mark.ACKNOWLEDGED)) {
      newestSeen.mergeInt(lanes.getInt(message), message, Math::max);
    }
  }

  /** A log's order is that of its offsets, and a queue's that of the sends. */
  private void checkOrder(int message, Route route) {
    boolean acknowledged = has(message, Mark.ACKNOWLEDGED);
    if (route.lane() < 0 || (posted && !acknowledged)) {
      return;
    }
    long place = offset(message) >= 0 ? offset(message) : message;
    if ((posted ? acknowledgedMs(message) + 1 : place) < furthest.getOrDefault(route, -1L)) {
      mark(message, Mark.OVERTAKEN);
    }
    furthest.merge(route, posted ? dueMs(message) : place, Math::max);
  }

  /** Times beyond 24 days are all alike. */
  private static int clipped(long millis) {
    return (int) Math.min(Integer.MAX_VALUE, millis);
  }
}
