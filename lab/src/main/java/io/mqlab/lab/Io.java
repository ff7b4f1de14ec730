package io.mqlab.lab;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import java.io.IOException;

/**
 * Input and output without which a run cannot go on. A failure says what could not be done, and
 * why.
 */
public final class Io {
  private Io() {}

  /** Work that may fail. */
  @FunctionalInterface
  public interface Task<T> {
    T perform() throws IOException;
  }

  /** {@code what} follows "cannot", as in "read the boot id". */
  public static <T> T attempt(String what, Task<T> task) {
    try {
      return task.perform();
    } catch (IOException e) {
      throw failure(what, e);
    }
  }

  public static CannotRunException failure(String what, IOException cause) {
    return new CannotRunException("cannot " + what + ": " + Causes.ofFile(cause) + ".", cause);
  }
}
