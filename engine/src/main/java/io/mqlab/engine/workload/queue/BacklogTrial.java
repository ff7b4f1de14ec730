package io.mqlab.engine.workload.queue;

import io.mqlab.api.Words;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.StallDetector;
import io.mqlab.result.run.BacklogResult;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Builds a backlog with no consumers, starts them, and times how long they take to catch up. */
final class BacklogTrial {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
  // While the producers go on there is always something to read, but not for longer than this.
  private static final Duration CAUGHT_UP = Duration.ofMillis(500);

  private final QueueClients rig;
  private final LoadSchedule schedule;
  private final Scenario scenario;
  private Optional<DrainGoal> goal = Optional.empty();
  private long goalSetAtMs;

  BacklogTrial(QueueClients rig, LoadSchedule schedule) {
    this.rig = rig;
    this.schedule = schedule;
    this.scenario = rig.run.scenario();
  }

  Optional<BacklogResult> run(long bytes) {
    Load load = scenario.load();
    rig.run.progress().note("Building a backlog of " + Words.bytes(bytes));
    boolean built =
        await(
            () -> rig.meter.totals().acknowledgedBytes() >= bytes,
            () -> rig.meter.totals().acknowledged());
    if (built && load.ratePerSecond().isEmpty()) {
      // Producers at full speed would outrun any consumer.
      schedule.endNow();
      rig.patience.await(scenario.drainTimeout(), rig.senders::allAnswered);
    }
    Totals atStart = rig.meter.totals();
    long builtAtMs = rig.clock.millis();
    rig.startConsumers(true);
    if (!built) {
      rig.cutShort("the backlog stopped growing at " + Words.bytes(atStart.acknowledgedBytes()));
      return Optional.empty();
    }
    rig.run.progress().note("Reading the backlog");

    LongAccumulator smallest = new LongAccumulator(Math::min, Long.MAX_VALUE);
    boolean caughtUp =
        await(
            this::caughtUp,
            () -> {
              smallest.accumulate(unread());
              return smallest.get();
            });
    long drainMs = Math.max(1, rig.clock.millis() - builtAtMs);
    double read = (double) rig.meter.totals().received() / load.groups();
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
    if (goal.isPresent() && rig.everyGroup(goal.get()::reachedBy)) {
      if (schedule.over() || rig.clock.millis() - goalSetAtMs <= CAUGHT_UP.toMillis()) {
        return true;
      }
      goal = Optional.empty();
    }
    if (goal.isEmpty()) {
      goalSetAtMs = rig.clock.millis();
      goal = rig.stage.messages().drainGoal(rig.clock.after(CAUGHT_UP));
    }
    return false;
  }

  private long unread() {
    Totals totals = rig.meter.totals();
    return totals.acknowledged() - totals.received() / scenario.load().groups();
  }

  /** Waits for the goal for as long as there is progress towards it. */
  private boolean await(BooleanSupplier goal, LongSupplier progress) {
    StallDetector stall = new StallDetector(progress, scenario.drainTimeout(), rig.clock);
    while (!goal.getAsBoolean()) {
      if (stall.tooLong() || !rig.superviseUntil(rig.clock.after(BETWEEN_LOOKS)::passed)) {
        return false;
      }
    }
    return true;
  }
}
