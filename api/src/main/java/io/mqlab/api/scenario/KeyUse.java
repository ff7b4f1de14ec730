package io.mqlab.api.scenario;

import io.mqlab.api.Names;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What became of one key of a user's file.
 *
 * @param line absent for a default
 * @param key as the file spells it
 * @param name the setting in force, as {@code scope.key}
 * @param value in force; absent if it is not, or is a secret
 */
public record KeyUse(
    String file,
    @Nullable Integer line,
    String key,
    Outcome outcome,
    @Nullable String name,
    @Nullable String value,
    @Nullable String why) {

  public KeyUse {
    value = outcome.inForce() ? value : null;
  }

  /** What a run does with a key. */
  public enum Outcome {
    APPLIED,
    /** In force under another name, or in another form. */
    TRANSLATED,
    /** The file is silent, and its own program's default is in force. */
    DEFAULT,
    OVERRIDDEN,
    LEFT_OUT,
    /** It matters and cannot be honoured, so there is no run unless the setting is typed. */
    REFUSED;

    public boolean inForce() {
      return this == APPLIED || this == TRANSLATED || this == DEFAULT;
    }

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /** "app.yml:5", without the folder. */
  public String place() {
    return Path.of(file).getFileName() + (line == null ? "" : ":" + line);
  }

  /** What to write to change it: "spring.kafka.producer.acks=all (app.yml:5)". */
  public String spell(String wanted) {
    return key + "=" + wanted + (line == null ? " (add it to " : " (") + place() + ")";
  }

  public KeyUse withValue(@Nullable String shown) {
    return new KeyUse(file, line, key, outcome, name, shown, why);
  }

  public KeyUse overridden(String reason) {
    return new KeyUse(file, line, key, Outcome.OVERRIDDEN, name, null, reason);
  }
}
