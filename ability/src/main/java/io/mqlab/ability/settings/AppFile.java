package io.mqlab.ability.settings;

import io.mqlab.api.scenario.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An application's settings, with its syntax, profiles and imports already dealt with. */
public interface AppFile {
  Path path();

  /** The keys that count, each once, from the weakest source to the strongest. */
  List<FileKey> keys();

  /** Those below this prefix, in any of Spring's relaxed forms. */
  default List<FileKey> under(String prefix) {
    return keys().stream().filter(key -> SpringKeys.under(key, prefix).isPresent()).toList();
  }

  /** Whether it is a Spring Boot application's, and so holds much else. */
  boolean isSprings();

  /** Where to say what becomes of them. */
  FileReading reading();

  /** The run, with the settings that were typed. Empty when the file is only being checked. */
  Optional<Scenario> run();

  /** The user's {@code --config-format}. */
  Optional<String> format();

  /**
   * The value, with its references filled in. Ask only for what is needed: a run is refused for a
   * variable that is not set. In a check, such a reference stays as it is.
   */
  String value(FileKey key);

  /** The file that the key names, as a path or as one of Spring's resources. */
  Path location(FileKey key);

  /** The text of a small file; empty if it cannot be read. */
  Optional<String> text(Path file);
}
