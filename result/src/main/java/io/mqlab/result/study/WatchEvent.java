package io.mqlab.result.study;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import org.jspecify.annotations.Nullable;

/**
 * A change that {@code doctor --watch} has seen.
 *
 * @param reason what there is to say of any other event than a finding's
 */
public record WatchEvent(
    String at, Kind event, @Nullable Finding finding, @Nullable String reason) {
  /** What changed. */
  public enum Kind {
    /** A finding is new, or has another severity. */
    FOUND,
    CLEARED,
    /** Rules lack evidence, for the first time. */
    UNCHECKED,
    /** The cluster cannot be reached, or too little of it can be seen. */
    AWAY,
    /** It could be diagnosed, for the first time or again. */
    SEEN;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
