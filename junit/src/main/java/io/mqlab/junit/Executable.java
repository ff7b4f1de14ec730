package io.mqlab.junit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the mqlab program. */
final class Executable {
  static final String PROPERTY = "mqlab.executable";
  static final String VARIABLE = "MQLAB_EXECUTABLE";

  private Executable() {}

  /** The first setting that is given decides, so that a wrong one never runs another release. */
  static Path find(
      @Nullable Path explicit, @Nullable String property, Map<String, String> environment) {
    String variable = environment.getOrDefault(VARIABLE, "");
    if (explicit != null) {
      return checked(explicit, "MqlabCluster.executable");
    } else if (property != null && !property.isEmpty()) {
      return checked(Path.of(property), "The system property " + PROPERTY);
    } else if (!variable.isEmpty()) {
      return checked(Path.of(variable), VARIABLE);
    }
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, "mqlab").toAbsolutePath())
        .filter(Executable::runs)
        .findFirst()
        .orElseThrow(
            () ->
                new MqlabClusterException(
                    "mqlab is not on the PATH. Install it, or give the path of its bin/mqlab in the system property %s, the environment variable %s, or MqlabCluster.executable."
                        .formatted(PROPERTY, VARIABLE)));
  }

  private static Path checked(Path path, String source) {
    Path file = path.toAbsolutePath();
    if (!runs(file)) {
      throw new MqlabClusterException(
          source + " names " + file + ", which is no executable file. Give the path of bin/mqlab.");
    }
    return file;
  }

  private static boolean runs(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
