package io.mqlab.lab.fetch;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Io;
import io.mqlab.api.MqlabException;
import io.mqlab.result.run.Progress;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** Does the downloads into one cache: one at a time on the machine, and no longer than wanted. */
record Fetcher(Cache cache, Progress.Listener progress, BooleanSupplier interrupted) {
  private static final Duration LONGEST = Duration.ofHours(6);
  private static final Duration TIDYING = Duration.ofSeconds(1);
  // A JVM may hold a file's lock only once.
  private static final Object ONE_IN_THIS_JVM = new Object();

  /**
   * A download must leave the cache usable wherever it is cut off. Another run may just have done
   * it.
   */
  <T> T fetch(String what, Io.Task<T> download) {
    progress.begin("Fetching " + what + " into " + cache.path());
    FutureTask<T> task = new FutureTask<>(() -> underLock(download));
    // A read from a socket cannot be interrupted, so the thread may have to be left behind.
    Thread thread = Daemons.named("download").newThread(task);
    thread.start();
    Clock.SYSTEM.after(LONGEST).await(() -> task.isDone() || interrupted.getAsBoolean());
    if (interrupted.getAsBoolean() || !task.isDone()) {
      task.cancel(/* mayInterruptIfRunning= */ true);
      Clock.SYSTEM.after(TIDYING).await(() -> !thread.isAlive());
      throw new CannotRunException("stopped while fetching " + what + ".");
    }
    try {
      return task.get();
    } catch (ExecutionException | InterruptedException e) {
      throw e.getCause() instanceof MqlabException known
          ? known
          : new CannotRunException("cannot fetch " + what + ": " + Causes.root(e), e);
    }
  }

  private <T> T underLock(Io.Task<T> download) throws IOException {
    synchronized (ONE_IN_THIS_JVM) {
      Path lock = cache.folder("").resolve("download.lock");
      try (FileChannel turn =
          FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        if (turn.tryLock() == null) {
          progress.begin("Waiting for another run's download");
          turn.lock();
        }
        return download.perform();
      }
    }
  }
}
