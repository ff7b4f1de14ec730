package io.mqlab.study;

import io.mqlab.api.Clock;
import io.mqlab.result.run.Progress;
import java.time.Duration;

/** Tells how long the rest of a number of runs will take, if they are like those so far. */
public final class RunCountdown {
  private final Progress.Listener progress;
  private final long beganMs = Clock.SYSTEM.millis();
  private final long runs;
  private long done;

  public RunCountdown(Progress.Listener progress, long runs) {
    this.progress = progress;
    this.runs = runs;
  }

  public void oneEnded() {
    done++;
    progress.timeLeft(
        Duration.ofMillis((Clock.SYSTEM.millis() - beganMs) * Math.max(0, runs - done) / done));
  }
}
