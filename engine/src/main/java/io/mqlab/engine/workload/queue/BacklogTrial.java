package io.mqlab.engine.workload.queue;

import io.mqlab.api.Words;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.result.run.BacklogResult;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Builds a backlog with no consumers, starts them, and times how long they take to catch up. */
final class BacklogTrial {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  // While the producers go on there is always something to read, but not for longer than this.
  private static final Duration CAUGHT_UP = Duration.ofMillis(500);

  private final WorkloadContext context;
  private final Supervisor supervisor;
  private final Senders senders;
  private final Receivers receivers;
  private final LoadSchedule schedule;
  private final Scenario scenario;
  private Optional<DrainGoal> goal = Optional.empty();
  private long goalSetAtMs;

  BacklogTrial(
      WorkloadContext context, LoadSchedule schedule, Senders senders, Receivers receivers) {
    this.context = context;
    this.supervisor = context.supervisor();
    this.senders = senders;
    this.receivers = receivers;
    this.schedule = schedule;
    this.scenario = context.scenario();
  }

  Optional<BacklogResult> run(long bytes) {
    Load load = scenario.load();
    context.run().note("Building a backlog of " + Words.bytes(bytes));
    boolean built =
        await(
            () -> context.meter().totals().acknowledgedBytes() >= bytes,
            () -> context.meter().totals().acknowledged());
    if (built && load.ratePerSecond().isEmpty()) {
      // Producers at full speed would outrun any consumer.
      schedule.endNow();
      supervisor.await(scenario.drainTimeout(), senders::allAnswered);
    }
    Totals atStart = context.meter().totals();
    long builtAtMs = context.clock().millis();
    receivers.start(context.peers().shard(), true);
    if (!built) {
      supervisor.cutShort(
          "the backlog stopped growing at " + Words.bytes(atStart.acknowledgedBytes()));
      return Optional.empty();
    }
    context.run().note("Reading the backlog");

    LongAccumulator smallest = new LongAccumulator(Math::min, Long.MAX_VALUE);
    boolean caughtUp =
        await(
            this::caughtUp,
            () -> {
              smallest.accumulate(unread());
              return smallest.get();
            });
    long drainMs = Math.max(1, context.clock().millis() - builtAtMs);
    double read = (double) context.meter().totals().received() / load.groups();
    return Optional.of(
        new BacklogResult(
            atStart.acknowledgedBytes(),
            atStart.acknowledged(),
            builtAtMs,
            caughtUp ? drainMs : null,
            caughtUp ? read * 1000 / (double) drainMs : null));
  }

  /**
   * By the end of the topics and not by counts, which retention or loss would keep from meeting.
   */
  private boolean caughtUp() {
    if (goal.isPresent() && receivers.everyGroup(goal.get()::reachedBy)) {
      if (schedule.over() || context.clock().millis() - goalSetAtMs <= CAUGHT_UP.toMillis()) {
        return true;
      }
      goal = Optional.empty();
    }
    if (goal.isEmpty()) {
      goalSetAtMs = context.clock().millis();
      goal = context.cluster().messages().drainGoal(context.clock().after(CAUGHT_UP));
    }
    return false;
  }

  private long unread() {
    Totals totals = context.meter().totals();
    return totals.acknowledged() - totals.received() / scenario.load().groups();
  }

  /** Waits for the goal for as long as there is progress towards it. */
  private boolean await(BooleanSupplier goal, LongSupplier progress) {
    StallDetector stall = new StallDetector(progress, scenario.drainTimeout(), context.clock());
    while (!goal.getAsBoolean()) {
      if (stall.tooLong()
          || !supervisor.superviseUntil(context.clock().after(POLL_INTERVAL)::passed)) {
        return false;
      }
    }
    return true;
  }
}
