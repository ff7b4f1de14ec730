package io.mqlab.result.run;

/** What a run says while it goes on. */
public sealed interface Progress {
  /** A step has begun, or something has happened. */
  record Note(String text) implements Progress {}

  /** An interval has been measured; {@code phase} is "warm-up", "load" or "drain". */
  record Tick(String phase, Sample sample, Success success) implements Progress {}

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
  }
}
