package io.mqlab.check;

import io.mqlab.check.format.HistoryFiles;
import io.mqlab.check.format.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Invocations and completions, in the order in which they happened. A <em>position</em> counts them
 * from 0. They are kept in columns, so the accessors that take a position allocate nothing.
 */
public final class History implements Iterable<Op> {
  /** The partner of an invocation that never completed, and of a nemesis operation. */
  public static final int NONE = -1;

  private final HistoryBuilder columns;

  History(HistoryBuilder columns) {
    this.columns = columns;
  }

  /**
   * A history of the given lines. Integers of any width become {@link Long}.
   *
   * @throws MalformedHistoryException if invocations and completions do not pair up
   */
  public static History of(List<Op> ops) {
    HistoryBuilder builder = new HistoryBuilder("history");
    int line = 0;
    for (Op op : ops) {
      List<Object> extra = new ArrayList<>();
      op.extra()
          .forEach(
              (key, value) -> {
                extra.add(key);
                extra.add(Objects.requireNonNull(Values.canonical(value)));
              });
      builder.add(
          ++line,
          op.type(),
          Objects.requireNonNull(Values.canonical(op.process())),
          op.f(),
          Values.canonical(op.value()),
          op.timeNanos(),
          extra);
    }
    return builder.build();
  }

  /**
   * Reads EDN, Jepsen's text layout, JSON or JSON Lines, from a file or from a run folder.
   *
   * @throws MalformedHistoryException with the file, the line and the cause
   */
  public static History read(Path fileOrFolder) throws IOException {
    return HistoryFiles.read(fileOrFolder);
  }

  /** The number of invocations, completions and nemesis operations. */
  public int size() {
    return columns.size;
  }

  public Op get(int position) {
    Objects.checkIndex(position, size());
    Map<String, Object> extra = new LinkedHashMap<>();
    Object[] pairs = pairs(position);
    for (int i = 0; pairs != null && i < pairs.length; i += 2) {
      extra.put((String) pairs[i], pairs[i + 1]);
    }
    return new Op(
        type(position),
        process(position),
        f(position),
        value(position),
        timeNanos(position),
        Collections.unmodifiableMap(extra));
  }

  @Override
  public Iterator<Op> iterator() {
    return IntStream.range(0, size()).mapToObj(this::get).iterator();
  }

  public Op.Type type(int position) {
    return HistoryBuilder.TYPES[columns.types[position]];
  }

  public Object process(int position) {
    return Objects.requireNonNull(columns.processes.value(columns.processIds[position]));
  }

  public String f(int position) {
    return columns.functions.get(columns.functionIds[position]);
  }

  public @Nullable Object value(int position) {
    return columns.values[position];
  }

  public long timeNanos(int position) {
    return columns.times[position];
  }

  public @Nullable Object extra(int position, String key) {
    Object[] pairs = pairs(position);
    for (int i = 0; pairs != null && i < pairs.length; i += 2) {
      if (key.equals(pairs[i])) {
        return pairs[i + 1];
      }
    }
    return null;
  }

  public boolean hasExtra(int position) {
    return pairs(position) != null;
  }

  private Object @Nullable [] pairs(int position) {
    return position < columns.extras.length ? columns.extras[position] : null;
  }

  /** The line of the file, or for a history made in memory the position plus one. */
  public int line(int position) {
    return columns.lines[position];
  }

  public boolean isClient(int position) {
    return columns.processIds[position] != HistoryBuilder.NEMESIS_ID;
  }

  /** Whether a client's operation begins here. */
  public boolean isInvocation(int position) {
    return type(position) == Op.Type.INVOKE && isClient(position);
  }

  /** The completion of an invocation, the invocation of a completion, or {@link #NONE}. */
  public int partner(int position) {
    return columns.partners[position];
  }

  /** How an invocation ended. One that never completed is indeterminate. */
  public Op.Type outcome(int invocation) {
    int completion = partner(invocation);
    return completion == NONE ? Op.Type.INFO : type(completion);
  }

  /** What clients did, such as "read" and "write", in order of first use. */
  public List<String> clientFunctions() {
    return columns.clientFunctionIds.stream().mapToObj(columns.functions::get).toList();
  }

  /** Whether the lines have an {@code :index}. */
  boolean isIndexed() {
    return columns.indexed;
  }

  /** Whether the file ended in the middle, as after a crash. */
  public boolean isCutOff() {
    return columns.cutOff;
  }

  /** What a reader of the verdict should know about the file, such as a last line left out. */
  public List<String> notes() {
    return List.copyOf(columns.notes);
  }

  /** An array of positions, or of other indexes, each of which is {@link #NONE}. */
  public static int[] none(int length) {
    int[] positions = new int[length];
    Arrays.fill(positions, NONE);
    return positions;
  }
}
