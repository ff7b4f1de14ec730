package io.mqlab.api.deploy;

import io.mqlab.api.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A broker's program files, on this machine and ready to run with no network.
 *
 * @param flags for the server's runtime, where they depend on these files
 */
public record Installation(String version, List<Path> files, List<String> flags) {
  public Installation(String version, List<Path> files) {
    this(version, files, List.of());
  }

  /** For a Java server in a fault test, where nodes start often and speed is not the question. */
  public Installation quickToStart(Artifacts artifacts) {
    return new Installation(version, files, artifacts.quickStart(files));
  }

  /** What a folder of the user's release holds, in order of name; nothing if it is no folder. */
  public static List<Path> entriesOf(Path folder) {
    return Files.isDirectory(folder) ? Io.entries(folder) : List.of();
  }
}
