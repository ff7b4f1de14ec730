package io.mqlab.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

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

  /** A file of mqlab's own, or a plug-in's, beside the class or from the root of its jar. */
  public static byte[] resource(Class<?> beside, String name) {
    return attempt(
        "read " + name,
        () -> {
          try (InputStream in = beside.getResourceAsStream(name)) {
            return Objects.requireNonNull(in, name).readAllBytes();
          }
        });
  }

  public static String resourceText(Class<?> beside, String name) {
    return new String(resource(beside, name), UTF_8);
  }

  /** What a folder of the user's holds, in order of name. */
  public static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new BadInputException("cannot read " + folder + ": " + Causes.ofFile(e) + ".", e);
    }
  }

  public static CannotRunException failure(String what, IOException cause) {
    return new CannotRunException("cannot " + what + ": " + Causes.ofFile(cause) + ".", cause);
  }
}
