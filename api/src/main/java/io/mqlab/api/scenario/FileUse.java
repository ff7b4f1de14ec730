package io.mqlab.api.scenario;

import io.mqlab.api.scenario.KeyUse.Outcome;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What became of a user's file.
 *
 * @param format what it was read as, such as "Spring Boot"
 * @param notes sentences on what was assumed, and where a run departs from the file
 */
public record FileUse(String file, String format, List<String> notes, List<KeyUse> keys) {
  /** Whether any of its keys means something to a run. */
  public boolean appliesAtAll() {
    return keys.stream()
        .map(KeyUse::outcome)
        .anyMatch(Set.of(Outcome.APPLIED, Outcome.TRANSLATED, Outcome.OVERRIDDEN)::contains);
  }

  public FileUse withKeys(UnaryOperator<KeyUse> change) {
    return new FileUse(file, format, notes, keys.stream().map(change).toList());
  }
}
