package io.mqlab.ability.settings;

import io.mqlab.api.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One key of a user's file, as written.
 *
 * @param key in YAML and JSON, the whole path: {@code spec.listeners[0].name}
 * @param document which of the file's documents holds it, from 0
 * @param section the {@code [section]} above it, or empty
 */
public record FileKey(
    String file, int line, String key, String value, int document, String section) {
  public String place() {
    return file + ":" + line;
  }

  public FileKey withValue(String other) {
    return new FileKey(file, line, key, other, document, section);
  }

  /**
   * Of keys by their paths, those below one path, by the rest of theirs. The items of a list are
   * joined by commas.
   */
  public static Map<String, FileKey> under(Map<String, FileKey> keys, String path) {
    Map<String, FileKey> entries = new LinkedHashMap<>();
    keys.forEach(
        (name, key) -> {
          if (name.startsWith(path + ".") || name.startsWith(path + "[")) {
            entries.merge(
                name.substring(path.length()).replaceAll("^\\.|\\[\\d+]$", ""),
                key,
                (first, next) -> first.withValue(first.value + "," + next.value));
          }
        });
    return entries;
  }

  /** By name. Of a name that is given twice, the later counts. */
  public static Map<String, FileKey> byName(List<FileKey> keys) {
    Map<String, FileKey> byName = new LinkedHashMap<>();
    keys.forEach(key -> byName.put(key.key, key));
    return byName;
  }

  /** The value, if it has this form. The words complete "must be". */
  public String require(String form, String words) {
    if (!value.matches(form)) {
      throw problem("must be " + words + ".");
    }
    return value;
  }

  /** A complaint that is led by the key's place and name. */
  public BadInputException problem(String message) {
    return new BadInputException(key + " " + message).at(place());
  }

  /**
   * For a value that can have no "=": a complaint about it would quote the key that it swallowed.
   */
  public void requireOneValue() {
    if (value.contains("=") && !value.contains("${")) {
      throw problem("runs on into another key. Give each a line, with no backslash at its end.");
    }
  }

  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return key;
  }
}
