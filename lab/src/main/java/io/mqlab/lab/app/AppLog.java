package io.mqlab.lab.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** The file that takes what an instance prints. Of a flood it keeps the start and the end. */
public final class AppLog implements AutoCloseable {
  static final int START_BYTES = 8 << 20;
  static final int END_BYTES = 1 << 20;
  private static final int CHUNK_BYTES = 64 << 10;
  // Reading a flood as fast as it comes would take the processors from the run.
  private static final long FLOOD_BYTES_PER_SECOND = 32 << 20;
  private static final String NOTE = "[mqlab] ";

  private final Path path;
  private final OutputStream file;
  private final Deque<byte[]> end = new ArrayDeque<>();
  private long endBytes;
  private long allBytes;
  private long writtenBytes;
  private boolean full;

  public AppLog(Path path) {
    this.path = path;
    this.file = Io.attempt("write " + path, () -> Files.newOutputStream(path));
  }

  /** Returns at the end of the stream. */
  void copy(InputStream output) {
    byte[] chunk = new byte[CHUNK_BYTES];
    try (output) {
      for (int read = output.read(chunk); read >= 0; read = output.read(chunk)) {
        if (!add(Arrays.copyOf(chunk, read))) {
          Clock.SYSTEM.pause(Duration.ofSeconds(read).dividedBy(FLOOD_BYTES_PER_SECOND).toNanos());
        }
      }
    } catch (IOException closedWithItsProcess) {
      // There is no more to copy.
    }
  }

  /** Adds a line of mqlab's own. */
  synchronized void note(String text) {
    byte[] last = end.peekLast();
    String gap = last == null || last[last.length - 1] == '\n' ? "" : "\n";
    add((gap + NOTE + text + "\n").getBytes(UTF_8));
  }

  /** About the last megabyte that the application printed. */
  public synchronized String end() {
    return new String(endAfter(0), UTF_8).replaceAll("(?m)^\\Q" + NOTE + "\\E.*\n", "");
  }

  public synchronized long leftOutBytes() {
    return Math.max(0, allBytes - endBytes - writtenBytes);
  }

  @Override
  public synchronized void close() {
    try (file) {
      if (leftOutBytes() > 0) {
        file.write(("\n" + NOTE + Words.bytes(leftOutBytes()) + " left out\n").getBytes(UTF_8));
      }
      file.write(endAfter(writtenBytes));
    } catch (IOException e) {
      throw Io.failure("write " + path, e);
    }
  }

  /** Says whether the bytes went into the file. */
  private synchronized boolean add(byte[] bytes) {
    end.add(bytes);
    endBytes += bytes.length;
    allBytes += bytes.length;
    while (endBytes - end.element().length >= END_BYTES) {
      endBytes -= end.remove().length;
    }
    full |= allBytes > START_BYTES;
    try {
      if (!full) {
        file.write(bytes);
        writtenBytes = allBytes;
      }
    } catch (IOException triedAgainAtTheClose) {
      full = true;
    }
    return !full;
  }

  /** What is kept of all that came after so many bytes. */
  private byte[] endAfter(long bytes) {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    end.forEach(kept::writeBytes);
    int skipped = (int) Math.max(0, bytes - (allBytes - endBytes));
    return Arrays.copyOfRange(kept.toByteArray(), skipped, kept.size());
  }
}
