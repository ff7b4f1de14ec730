package io.mqlab.check;

import io.mqlab.check.queue.QueueOps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the lines that a format's reader finds, and pairs invocations with completions. */
public final class HistoryBuilder {
  static final Op.Type[] TYPES = Op.Type.values();
  static final int NEMESIS_ID = 0;
  private static final int MAX_SIZE = 200_000_000;

  int size;

  /** Indexes into {@link #TYPES}: unlike references, bytes give the garbage collector no work. */
  byte[] types = new byte[0];

  int[] processIds = new int[0];
  int[] functionIds = new int[0];
  int[] partners = new int[0];
  int[] lines = new int[0];
  long[] times = new long[0];
  @Nullable Object[] values = new Object[0];

  /** It ends after the last line that has any. */
  Object[] @Nullable [] extras = new Object[0][];

  final ValueIds processes = new ValueIds();
  final List<String> functions = new ArrayList<>();
  final BitSet clientFunctionIds = new BitSet();
  final List<String> notes = new ArrayList<>();
  boolean cutOff;
  boolean indexed;

  private final String source;
  private final Map<String, Integer> functionIndex = new HashMap<>();
  private final Pairing pairing = new Pairing(this);
  private boolean built;

  /** Starts a history that errors call {@code source}. */
  public HistoryBuilder(String source) {
    this.source = source;
    processes.of(Op.NEMESIS);
  }

  /** Appends a line. {@code extra} holds keys and values in turn. */
  public void add(
      int line,
      Op.Type type,
      Object process,
      String f,
      @Nullable Object value,
      long timeNanos,
      List<Object> extra) {
    if (built) {
      throw new IllegalStateException("the history is already built");
    }
    int id = processes.of(process);
    if (id != NEMESIS_ID && pairing.draining(id)) {
      addWithinDrain(line, type, id, f, value, timeNanos, extra);
    } else {
      append(line, type, id, f, value, timeNanos, extra);
    }
  }

  /**
   * Jepsen's RabbitMQ test gave the first dequeue of a drain no invocation, repeated the drain's
   * for the others, and at first ended a drain that had finished with {@code :info}.
   */
  private void addWithinDrain(
      int line,
      Op.Type type,
      int process,
      String f,
      @Nullable Object value,
      long timeNanos,
      List<Object> extra) {
    boolean drain = f.equals(QueueOps.DRAIN);
    boolean invoke = type == Op.Type.INVOKE;
    if (!invoke && f.equals(QueueOps.DEQUEUE) && pairing.awaitsOnlyItsDrain(process)) {
      append(line, Op.Type.INVOKE, process, f, null, timeNanos, List.of());
    }
    boolean finished = drain && type == Op.Type.INFO && QueueOps.isExhausted(value);
    append(
        line,
        finished ? Op.Type.OK : type,
        process,
        drain && invoke ? QueueOps.DEQUEUE : f,
        value,
        timeNanos,
        extra);
  }

  private void append(
      int line,
      Op.Type type,
      int process,
      String f,
      @Nullable Object value,
      long timeNanos,
      List<Object> extra) {
    if (size == types.length) {
      grow(line);
    }
    types[size] = indexOf(type);
    processIds[size] = process;
    functionIds[size] = functionId(f);
    values[size] = value;
    times[size] = timeNanos;
    lines[size] = line;
    partners[size] = History.NONE;
    if (!extra.isEmpty()) {
      if (extras.length <= size) {
        extras = Arrays.copyOf(extras, types.length);
      }
      extras[size] = extra.toArray();
    }
    if (processIds[size] != NEMESIS_ID) {
      pair(type);
    }
    size++;
  }

  /** Records that the lines are numbered, which settles their order whatever their times. */
  public void markIndexed() {
    indexed = true;
  }

  /** Records that the file ended in the middle of the given line. */
  public void cutOffAt(int line) {
    cutOff = true;
    notes.add("The file is cut off at line " + line + ". The operations before the cut count.");
  }

  public MalformedHistoryException malformed(int line, String cause) {
    return new MalformedHistoryException(source, line, cause);
  }

  public History build() {
    built = true;
    return new History(this);
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this process.
  private static byte indexOf(Op.Type type) {
    return (byte) type.ordinal();
  }

  private void pair(Op.Type type) {
    if (type == Op.Type.INVOKE) {
      pairing.invoke(size);
      clientFunctionIds.set(functionIds[size]);
      return;
    }
    int open = pairing.complete(size);
    // Most completions repeat their value, and one copy of it is enough.
    if (values[size] instanceof Long number && number.equals(values[open])) {
      values[size] = values[open];
    }
    partners[open] = size;
    partners[size] = open;
  }

  private int functionId(String f) {
    Integer id = functionIndex.get(f);
    if (id == null) {
      id = functions.size();
      functionIndex.put(f, id);
      functions.add(f.intern());
    }
    return id;
  }

  private void grow(int line) {
    if (size == MAX_SIZE) {
      throw malformed(line, "a history may have at most 200 million lines");
    }
    int capacity = Math.min(MAX_SIZE, size + Math.max(16, size / 2));
    types = Arrays.copyOf(types, capacity);
    processIds = Arrays.copyOf(processIds, capacity);
    functionIds = Arrays.copyOf(functionIds, capacity);
    partners = Arrays.copyOf(partners, capacity);
    lines = Arrays.copyOf(lines, capacity);
    times = Arrays.copyOf(times, capacity);
    values = Arrays.copyOf(values, capacity);
  }
}
