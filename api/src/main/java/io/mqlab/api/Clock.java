package io.mqlab.api;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Time as a run sees it, so that simulations can supply their own. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public void pause(long nanos) {
          LockSupport.parkNanos(nanos);
        }
      };

  /** A monotonic reading. */
  long nanos();

  /** Waits for about this long. It may return early, so callers look at the time again. */
  void pause(long nanos);

  default long millis() {
    return nanos() / 1_000_000;
  }

  default Deadline after(Duration wait) {
    return new Deadline(this, nanos() + wait.toNanos());
  }

  /** For a wait that something else is sure to end. */
  default Deadline unlimited() {
    return after(Duration.ofDays(365));
  }
}
