package io.mqlab.lab.agent;

import io.mqlab.api.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How to undo what an agent does, written down before it is done. When the agent has ended, in
 * whatever way, the script that started it runs these commands; failing that, {@code mqlab clean}.
 */
final class UndoLog {
  private final Path state;
  private final AtomicInteger entries = new AtomicInteger();

  UndoLog(Path state) {
    this.state = state;
  }

  /**
   * Notes a command, and returns what takes the note back.
   *
   * @param purpose follows "could not" if the command fails
   */
  Runnable add(String purpose, List<String> command) {
    Path file =
        state
            .resolve("undo")
            .resolve(String.format(Locale.ROOT, "%06d", entries.incrementAndGet()));
    try {
      Files.createDirectories(file.getParent());
      // Whole or not at all: half of a command could do anything.
      Path partial = Files.createTempFile(state, "note", "");
      Files.writeString(
          partial, purpose + "\0" + String.join("\0", command) + "\0", StandardOpenOption.SYNC);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Io.failure("write to " + state, e);
    }
    return () -> Io.attempt("remove " + file, () -> Files.deleteIfExists(file));
  }
}
