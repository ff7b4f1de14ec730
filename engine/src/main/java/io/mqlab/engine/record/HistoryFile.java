package io.mqlab.engine.record;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.check.HistoryWriter;
import io.mqlab.check.Keyword;
import io.mqlab.check.Op;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run's {@code history.edn}. Each line is flushed, so that a killed run leaves a whole history.
 */
public final class HistoryFile implements AutoCloseable {
  private final HistoryWriter writer;
  private final Clock clock;

  public HistoryFile(Path file, Op firstLine, Clock clock) {
    this.clock = clock;
    this.writer = Io.attempt("write " + file, () -> HistoryWriter.create(file));
    append(firstLine);
  }

  /** Adds an operation at the present time. The caller's lock keeps the times in order. */
  public void append(
      Op.Type type, Object process, String f, @Nullable Object value, Map<String, Object> extra) {
    append(new Op(type, process, f, value, clock.nanos(), extra));
  }

  void append(Op op) {
    try {
      writer.append(op);
      writer.flush();
    } catch (UncheckedIOException e) {
      throw new CannotRunException(String.valueOf(e.getMessage()), e);
    }
  }

  public void fault(boolean started, String name, List<String> nodes) {
    Map<Object, Object> value = new LinkedHashMap<>();
    value.put(new Keyword("fault"), name);
    value.put(new Keyword("nodes"), nodes);
    append(Op.Type.INFO, Op.NEMESIS, started ? "start" : "stop", value, Map.of());
  }

  @Override
  public void close() {
    writer.close();
  }
}
