package io.mqlab.cli.kafkatools;

/** Adds up the time that some consumers have spent holding no partition at all between them. */
final class JoinTime {
  private int held;
  private long idleSinceMs;
  private long totalMs;

  JoinTime(long startMs) {
    this.idleSinceMs = startMs;
  }

  /**
   * Takes a change in the number of partitions held. A wait counts once it has ended in some, so
   * that time which led to nothing is never taken off the time of reading.
   */
  synchronized void changed(int by, long nowMs) {
    if (held == 0 && by > 0) {
      totalMs += nowMs - idleSinceMs;
    } else if (held > 0 && held + by == 0) {
      idleSinceMs = nowMs;
    }
    held += by;
  }

  synchronized long totalMs() {
    return totalMs;
  }
}
