package io.mqlab.lab.fault;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/** Injects a run's faults: by its timeline, or else on a seeded schedule. */
public final class Nemesis {
  /** The load that must follow a recovery, to show that writes resumed. */
  private static final Duration AFTER_RECOVERY = Duration.ofSeconds(2);

  /**
   * What the nemesis needs of the run around it. Overlapping faults call it from several threads.
   */
  public interface Audience {
    /** The cluster as seen at or after this time; empty until it has been. */
    Optional<Leaders.View> viewSince(long millis);

    /** Each change of leader that was first seen at or after this time, in order. */
    List<Failover> failoversSince(long millis);

    /** Whether the cluster can be seen at all. */
    boolean canSeeLeaders();

    /** How long a fault that waits for a failover goes on after it. */
    Duration afterFailover();

    ClientTargets producers();

    ClientTargets consumers();

    /** Whether the load has ended, or the run is being stopped. */
    boolean over();

    /** Whether the load is planned to go on until this time. */
    boolean loadLastsUntil(long millis);

    /** Lets the load end: it has been held open for the faults. */
    void releaseLoad(long notBeforeMillis);

    void faultStarted(FaultKind kind, Fault fault);

    void faultEnded(FaultKind kind, Fault fault);

    /** Tells the user of something that has just happened. */
    void announce(String event);

    /** The cluster was not whole again in time. Throwing ends the faults. */
    default void notRecovered(FaultKind kind) {}
  }

  private final FaultContext context;
  private final Random random;

  public Nemesis(
      FaultPlan plan,
      Timeouts timeouts,
      long seed,
      FaultTargets targets,
      Audience audience,
      Clock clock) {
    this.context = new FaultContext(plan, timeouts, targets, audience, clock);
    // Random's first values are alike for neighbouring seeds, so the seed is mixed first.
    this.random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** The faults that have ended, even if another has failed. */
  public List<FaultRecord> records() {
    return context.records();
  }

  /** Runs the faults from this time on, with the load held. All is healed when it returns. */
  public void run(long fromMillis) {
    try {
      if (context.plan.timeline().isEmpty()) {
        new RandomSchedule(context, random).run(fromMillis);
      } else {
        new TimelineSchedule(context, random).run();
      }
    } finally {
      context.audience.releaseLoad(context.clock.millis() + AFTER_RECOVERY.toMillis());
    }
  }
}
