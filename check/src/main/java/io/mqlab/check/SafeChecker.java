package io.mqlab.check;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Jepsen's {@code check-safe}: a crash, a full heap, the time limit or a stop gives "unknown". */
public record SafeChecker(Checker checker, Duration timeLimit, BooleanSupplier stop)
    implements Checker {
  /** How long an interrupted checker gets to hand in a failure that it has already found. */
  private static final long GRACE_MILLIS = 1000;

  private static final long POLL_MILLIS = 10;
  private static final String INTERRUPTED = "The check was interrupted.";

  @Override
  public CheckResult check(History history) {
    FutureTask<CheckResult> task = new FutureTask<>(() -> checker.check(history));
    Thread worker = new Thread(task, "mqlab-check");
    // A user's model may never return, and must not keep the JVM alive.
    worker.setDaemon(true);
    try {
      if (endsInTime(worker)) {
        return task.get();
      }
      worker.interrupt();
      worker.join(GRACE_MILLIS);
      return task.isDone() && task.get().verdict() != Verdict.UNKNOWN ? task.get() : outOfTime();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      return cause instanceof CancellationException || cause instanceof InterruptedException
          ? outOfTime()
          : undecided(cause);
    } catch (InterruptedException e) {
      worker.interrupt();
      Thread.currentThread().interrupt();
      return CheckResult.unknown(INTERRUPTED);
    }
  }

  /** The result of a check that threw. The wrong checker stays an error. */
  public static CheckResult undecided(Throwable cause) {
    if (cause instanceof WrongCheckerException wrong) {
      throw wrong;
    } else if (cause instanceof OutOfMemoryError) {
      long mebibytes = Runtime.getRuntime().maxMemory() >> 20;
      return CheckResult.unknown(
          "The check filled Java's heap of " + mebibytes + " MiB. A larger -Xmx may decide it.");
    }
    return CheckResult.unknown("The checker crashed: " + cause + ".");
  }

  /**
   * The wait allocates nothing, or the heap that a checker fills could fail this thread instead.
   */
  private boolean endsInTime(Thread worker) throws InterruptedException {
    long limit = TimeUnit.NANOSECONDS.convert(timeLimit);
    long began = System.nanoTime();
    worker.start();
    do {
      worker.join(POLL_MILLIS);
    } while (worker.isAlive() && System.nanoTime() - began < limit && !stop.getAsBoolean());
    return !worker.isAlive();
  }

  private CheckResult outOfTime() {
    if (stop.getAsBoolean()) {
      return CheckResult.unknown(INTERRUPTED);
    }
    String seconds =
        BigDecimal.valueOf(timeLimit.toMillis(), 3).stripTrailingZeros().toPlainString();
    return CheckResult.unknown("The check reached its time limit of " + seconds + " s.");
  }
}
