package io.mqlab.engine;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A set of a run's threads. The failure of any is kept for the run to act on. */
public final class ThreadSet {
  private final List<Thread> started = new ArrayList<>();
  private final Failure failure;

  /** The first thing to have gone wrong in any of a run's threads. */
  public static final class Failure {
    private volatile @Nullable Throwable first;

    synchronized void set(Throwable error) {
      if (first == null) {
        first = error;
      }
    }

    public Optional<Throwable> get() {
      return Optional.ofNullable(first);
    }
  }

  /** For threads whose failure no one acts on. */
  public ThreadSet() {
    this(new Failure());
  }

  public ThreadSet(Failure failure) {
    this.failure = failure;
  }

  public void start(String name, Runnable task) {
    Thread thread = Daemons.named(name).newThread(task);
    thread.setUncaughtExceptionHandler((dead, error) -> failure.set(error));
    started.add(thread);
    thread.start();
  }

  public boolean ended() {
    return started.stream().noneMatch(Thread::isAlive);
  }

  /** A thread that will not end could still change the record, so that counts as a failure. */
  public void awaitEnd(Deadline deadline) {
    if (!deadline.await(this::ended)) {
      List<String> stuck = started.stream().filter(Thread::isAlive).map(Thread::getName).toList();
      failure.set(new CannotRunException(Words.list(stuck) + " would not stop."));
    }
    started.clear();
  }
}
