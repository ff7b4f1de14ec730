package io.mqlab.api.settings;

import io.mqlab.api.BadInputException;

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

  /** A complaint that is led by the key's place and name. */
  public BadInputException problem(String message) {
    return new BadInputException(key + " " + message).at(place());
  }

  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return key;
  }
}
