package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A folder of scenario files. */
public final class Suite {
  private static final int MOST_FILES = 1000;

  private Suite() {}

  /** The folder's YAML files, by their names without the ending. */
  public static SortedMap<String, Path> in(Path folder) {
    List<Path> files =
        Io.entries(folder).stream()
            .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
            .toList();
    if (files.isEmpty() || files.size() > MOST_FILES) {
      throw new BadInputException(
          folder + " must hold from 1 to " + Words.count(MOST_FILES) + " .yaml files.");
    }
    SortedMap<String, Path> byName = new TreeMap<>();
    for (Path file : files) {
      Path twin = byName.put(file.getFileName().toString().replaceFirst("\\.\\w+$", ""), file);
      if (twin != null) {
        throw new BadInputException(file + " and " + twin + " have the same name. Rename one.");
      }
    }
    return byName;
  }
}
