package io.mqlab.store.run;

import io.mqlab.api.Io;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that a run adds to. Once a write has failed all fail, so that no gap can go unnoticed. */
final class GrowingFile implements AutoCloseable {
  private final Path file;
  private final OutputStream out;
  private @Nullable IOException failure;

  GrowingFile(Path file) {
    this.file = file;
    this.out = Io.attempt("write " + file, () -> Files.newOutputStream(file));
  }

  void append(byte[] bytes) {
    try {
      if (failure == null) {
        out.write(bytes);
        return;
      }
    } catch (IOException e) {
      failure = e;
    }
    throw RunFolder.unwritable(file, failure);
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw RunFolder.unwritable(file, e);
    }
  }
}
