package io.mqlab.result.run;

import io.mqlab.api.Names;
import org.jspecify.annotations.Nullable;

/**
 * Missing messages that were acknowledged close together in time.
 *
 * @param node the node that acknowledged them, where that is known
 */
public record LossSpan(Kind kind, long startMs, long endMs, long count, @Nullable String node) {
  /** The count of {@link MessageCounts} that these messages belong to. */
  public enum Kind {
    LOST,
    TRUNCATED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
