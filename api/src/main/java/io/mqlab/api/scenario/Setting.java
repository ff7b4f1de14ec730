package io.mqlab.api.scenario;

/**
 * A setting under the broker's own name.
 *
 * @param place where the user wrote it, for error messages
 * @param borrowed whether it comes from a user's own file, which may hold settings that mean
 *     nothing to the run
 */
public record Setting(Scope scope, String key, String value, String place, boolean borrowed) {
  public String name() {
    return scope + "." + key;
  }

  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return name();
  }
}
