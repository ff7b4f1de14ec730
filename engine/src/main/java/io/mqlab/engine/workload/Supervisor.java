package io.mqlab.engine.workload;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.engine.Run;
import io.mqlab.engine.ThreadSet;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does a run's waiting, and meanwhile watches for reasons to end it early: an interruption, a
 * thread that failed, a lost host, a full disk or another shard's request. Once the run is being
 * stopped it shortens every remaining wait, so that the run ends within seconds.
 */
public final class Supervisor {
  private static final Duration AFTER_STOP = Duration.ofSeconds(15);

  private final Run run;
  private final Runnable eachPoll;
  private final Supplier<Optional<String>> alarms;
  private final ThreadSet.Failure failure = new ThreadSet.Failure();
  private volatile Optional<String> cutShort = Optional.empty();
  private @Nullable Deadline last;

  /** The alarms are the reasons that lie outside this process. */
  Supervisor(Run run, Runnable eachPoll, Supplier<Optional<String>> alarms) {
    this.run = run;
    this.eachPoll = eachPoll;
    this.alarms = alarms;
  }

  /** Where the run's threads leave their failures. */
  public ThreadSet.Failure failure() {
    return failure;
  }

  /** Waits for the condition, and returns false if the run must end first. */
  public boolean superviseUntil(BooleanSupplier done) {
    BooleanSupplier over =
        () -> {
          eachPoll.run();
          if (cutShort.isEmpty()) {
            abandoned().or(alarms).ifPresent(this::cutShort);
          }
          return cutShort.isPresent() || done.getAsBoolean();
        };
    run.clock().unlimited().await(over);
    return cutShort.isEmpty();
  }

  /**
   * Whether the condition came in time. Unlike {@link #superviseUntil}, it goes on after a stop.
   */
  public boolean await(Duration wait, BooleanSupplier condition) {
    run.clock().after(wait).await(() -> condition.getAsBoolean() || outOfTime());
    return condition.getAsBoolean();
  }

  public Deadline deadline(Duration wait) {
    if (outOfTime()) {
      return run.clock().after(Duration.ZERO);
    }
    return last == null ? run.clock().after(wait) : last.atMost(wait);
  }

  /** Whether the run is being stopped, and has used up its time for that. */
  public boolean outOfTime() {
    if (last == null && abandoned().isPresent()) {
      last = run.clock().after(AFTER_STOP);
    }
    return last != null && last.passed();
  }

  /** Any thread may call it. */
  public synchronized void cutShort(String why) {
    cutShort = cutShort.or(() -> Optional.of(why));
  }

  /** Why the run did not go as planned, if it did not. */
  public Optional<String> cutShort() {
    return cutShort.or(this::broken);
  }

  /** For the steps before the load, which have nothing to report. */
  public void refuseIfStopped() {
    abandoned()
        .ifPresent(
            why -> {
              throw new CannotRunException("stopped before the load began: " + why + ".");
            });
  }

  Optional<String> abandoned() {
    return run.interrupted().getAsBoolean() ? Optional.of("it was interrupted") : broken();
  }

  private Optional<String> broken() {
    return failure.get().map(Supervisor::describe);
  }

  public static String describe(Throwable error) {
    String why =
        error instanceof MqlabException ? error.getMessage() : "mqlab failed with " + error;
    return String.valueOf(why).replaceFirst("\\.$", "");
  }
}
