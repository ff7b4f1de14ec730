package io.mqlab.result.run;

/** What a run says while it goes on. */
public sealed interface Progress {
  /** A step has begun, or something has happened. */
  record Note(String text) implements Progress {}

  /** An interval has been measured; {@code phase} is "warm-up", "load" or "drain". */
  record Tick(String phase, Sample sample, boolean ofOperations) implements Progress {
    public Tick(String phase, Sample sample) {
      this(phase, sample, false);
    }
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
