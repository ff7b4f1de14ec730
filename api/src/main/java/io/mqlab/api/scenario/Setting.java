package io.mqlab.api.scenario;

import org.jspecify.annotations.Nullable;

/**
 * A setting under the broker's own name.
 *
 * @param place where the user wrote it, for error messages
 * @param borrowed whether it comes from a user's own file, which may hold settings that mean
 *     nothing to the run
 * @param node the one node that it is for, in the scope {@code broker}; absent if it is for all
 */
public record Setting(
    Scope scope, String key, String value, String place, boolean borrowed, @Nullable String node) {
  /** For all that its scope covers. */
  public Setting(Scope scope, String key, String value, String place, boolean borrowed) {
    this(scope, key, value, place, borrowed, null);
  }

  /** As the user writes it: {@code scope.key}, or {@code node.key}. */
  public String name() {
    return (node == null ? scope.toString() : node) + "." + key;
  }

  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return name();
  }
}
