package io.mqlab.result.run;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a run says while it goes on. */
public sealed interface Progress {
  /** A step has begun, or something has happened. */
  record Note(String text) implements Progress {}

  /** An interval has been measured; {@code phase} is "warm-up", "load", "pause" or "drain". */
  record Tick(
      String phase, Sample sample, Success success, LatencyBuckets publish, LatencyBuckets endToEnd)
      implements Progress {
    /** If not, a lack of acknowledgements is no sign of trouble. */
    public boolean offersLoad() {
      return !phase.equals("pause") && !phase.equals("drain");
    }
  }

  /** What goes on now, and for about how much longer. It is shown while nothing else is said. */
  record Phase(String name, @Nullable Long leftMs) implements Progress {}

  /** For about how much longer a command of many runs or steps goes on. */
  record TimeLeft(long millis) implements Progress {}

  /** What a sample counts as acknowledged. */
  enum Success {
    ACKNOWLEDGED,
    /** The producers ask for no acknowledgement. */
    SENT,
    /** The workload is one of operations. */
    SUCCEEDED
  }

  /** Takes progress, from any thread. */
  @FunctionalInterface
  interface Listener {
    void on(Progress progress);

    default void note(String text) {
      on(new Note(text));
    }

    default void phase(String name) {
      on(new Phase(name, null));
    }

    default void phase(String name, Duration left) {
      on(new Phase(name, left.toMillis()));
    }

    /** A phase that is worth a note. */
    default void begin(String name) {
      note(name);
      phase(name);
    }

    default void timeLeft(Duration left) {
      on(new TimeLeft(left.toMillis()));
    }
  }
}
