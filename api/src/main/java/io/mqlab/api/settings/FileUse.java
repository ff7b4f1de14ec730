package io.mqlab.api.settings;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What became of a user's file.
 *
 * @param format what it was read as, such as "Spring Boot"
 * @param notes sentences on what was assumed, and where a run departs from the file
 */
public record FileUse(String file, String format, List<String> notes, List<KeyUse> keys) {
  public FileUse withKeys(UnaryOperator<KeyUse> change) {
    return new FileUse(file, format, notes, keys.stream().map(change).toList());
  }
}
