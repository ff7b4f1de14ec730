package io.mqlab.ability;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.Settings;
import java.util.Map;
import java.util.Optional;

/** What an acknowledgement promises, in terms that are the same for every broker. */
public interface Durability {
  /** What {@code --durability} asks for. */
  enum Level {
    /** A second node has the message, perhaps only in memory. */
    REPLICATED,
    /** It is also synced to disk. */
    FLUSHED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /** Where a message is once it has been acknowledged. */
  record Promise(boolean acknowledged, boolean replicated, boolean flushed) {
    public static final Promise NONE = new Promise(false, false, false);

    public String text() {
      return !acknowledged
          ? "nothing"
          : (replicated ? "a second copy" : "one copy")
              + (flushed ? ", flushed to disk" : ", not flushed");
    }
  }

  /**
   * The settings that keep the promise with so many replicas, by {@code scope.key}, each with the
   * values that a user may give it. One whose usual value is empty is left at its default.
   */
  Map<String, Settings.Form> settings(Level level, int replicas);

  /** By a run's settings in force. Empty if they are another broker's, or do not tell. */
  Optional<Promise> promise(Map<String, String> inForce);
}
