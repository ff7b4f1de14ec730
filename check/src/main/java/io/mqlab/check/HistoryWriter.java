package io.mqlab.check;

import io.mqlab.check.format.Values;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes Jepsen's {@code history.edn}, one operation a line. Threads may share it. Only whole lines
 * go to the file, so a killed process leaves a prefix of its history that can be checked. A failed
 * write throws an {@link UncheckedIOException} that names the file, and so does every later one.
 */
public final class HistoryWriter implements AutoCloseable {
  private static final int BUFFER_CHARS = 32 * 1024;

  private final OutputStream out;
  private final StringBuilder pending = new StringBuilder();
  private final Path file;
  private long index;
  private @Nullable IOException failure;

  private HistoryWriter(Path file, OutputStream out) {
    this.file = file;
    this.out = out;
  }

  /** Creates the file, or empties it. */
  public static HistoryWriter create(Path file) throws IOException {
    // Unlike Files.newOutputStream, this stream is not closed by a client thread's interruption.
    return new HistoryWriter(file, new FileOutputStream(file.toFile()));
  }

  /** Appends the operation under the next {@code :index}. */
  public synchronized void append(Op op) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("index", index);
    if (op.timeNanos() != Op.NO_TIME) {
      fields.put("time", op.timeNanos());
    }
    fields.put("type", new Keyword(op.type().toString()));
    fields.put("process", op.process());
    fields.put("f", Values.keywordIfPossible(op.f()));
    fields.put("value", op.value());
    new TreeMap<>(op.extra())
        .forEach(
            (key, value) -> {
              if (fields.containsKey(key) || key.equals("time")) {
                throw new IllegalArgumentException("an extra key may not be called " + key);
              }
              fields.put(key, value);
            });
    pending.append(Values.edn(fields)).append('\n');
    index++;
    if (pending.length() >= BUFFER_CHARS) {
      flush();
    }
  }

  /** Hands all lines so far to the operating system. */
  public synchronized void flush() {
    try {
      // After a write that failed half way, another would leave a broken line in the middle.
      if (failure == null) {
        out.write(pending.toString().getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      failure = e;
    }
    pending.setLength(0);
    if (failure != null) {
      throw cannotWrite(failure);
    }
  }

  @Override
  public synchronized void close() {
    try (out) {
      if (!pending.isEmpty()) {
        flush();
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private UncheckedIOException cannotWrite(IOException cause) {
    return new UncheckedIOException(
        "cannot write " + file + ": " + cause.getMessage() + ".", cause);
  }
}
