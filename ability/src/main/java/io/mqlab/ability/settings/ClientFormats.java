package io.mqlab.ability.settings;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Settings;
import java.nio.file.Path;
import java.util.List;

/** The ability to say what the keys of an application's own file mean to this broker's clients. */
@FunctionalInterface
public interface ClientFormats {
  /** Tells the file's {@link AppFile#reading} what becomes of each key, and finishes it. */
  Settings read(AppFile file);

  /** What {@code --config-format} may choose. */
  default List<String> names() {
    return List.of();
  }

  /** The login in a file of Java's JAAS syntax. */
  default Settings login(Path jaasFile) {
    throw new BadInputException("this broker's clients do not log in through JAAS.");
  }
}
