package io.mqlab.result.run;

import io.mqlab.api.Names;
import java.util.List;

/** One node's state over the run, in consecutive spans. */
public record NodeTimeline(String name, List<Span> spans) {
  /** A time in one state; {@code partitioned} when some other node was out of its reach. */
  public record Span(State state, boolean partitioned, long startMs, long endMs) {}

  /** Roles are those for the first partition of the first topic. */
  public enum State {
    LEADER,
    /** Still calls itself the leader, though a newer one has been elected. */
    STALE_LEADER,
    /** An in-sync replica. */
    FOLLOWER,
    /** A replica outside the in-sync set. */
    OUT_OF_SYNC,
    /** Running, with no replica or with a role that is not known. */
    UP,
    PAUSED,
    /** Shut down gracefully. */
    STOPPED,
    KILLED,
    /** Stopped by itself. */
    CRASHED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
