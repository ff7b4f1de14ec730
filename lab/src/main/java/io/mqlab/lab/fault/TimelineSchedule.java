package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Plays a scenario's exact steps. What no step heals lasts a usual length beyond the last one. */
final class TimelineSchedule {
  private static final Duration UNLIMITED = Duration.ofDays(365);
  private static final long LATEST_MS = 5000;
  private static final Set<String> BY_LEADER = Set.of("leader", "follower", "followers");

  private final FaultContext context;
  private final Random random;
  private final ConcurrentFaults concurrentFaults = new ConcurrentFaults();
  private final List<FaultExecution> openEnded = new ArrayList<>();
  private List<String> lastStruck = List.of();

  TimelineSchedule(FaultContext context, Random random) {
    this.context = context;
    this.random = random;
  }

  void run() {
    try (concurrentFaults) {
      try {
        play();
        if (!openEnded.stream().allMatch(FaultExecution::ended) && !concurrentFaults.failed()) {
          context.waitUntil(context.clock.millis() + context.usualLength.toMillis());
        }
      } finally {
        openEnded.forEach(FaultExecution::heal);
      }
    }
  }

  private void play() {
    BooleanSupplier previousDone = () -> true;
    for (Step step : context.plan.timeline()) {
      if (step.relative()) {
        await(previousDone);
      }
      long due = step.time().toMillis() + (step.relative() ? context.clock.millis() : 0);
      if (!context.waitUntil(due) || concurrentFaults.failed()) {
        return;
      }
      if (context.clock.millis() - due > LATEST_MS) {
        context.recordMiss(
            "timeline",
            "the step '"
                + step
                + "' came "
                + Words.seconds(context.clock.millis() - due)
                + " late");
      }
      previousDone = step.fault().isPresent() ? strike(step, step.fault().get()) : heal(step);
    }
  }

  private BooleanSupplier strike(Step step, FaultKind kind) {
    Optional<Leaders.View> view = view(step, step.nodes().isEmpty() && Faults.needsLeader(kind));
    Faults faults = new Faults(context.plan, context, view, random);
    List<String> named = faults.named(step.nodes(), lastStruck);
    Optional<Fault> fault =
        named.isEmpty() && !step.nodes().isEmpty() ? Optional.empty() : faults.choose(kind, named);
    FaultExecution execution =
        new FaultExecution(context, kind, fault, step.length(), step.untilFailover());
    if (kind.means() != FaultKind.Means.CLIENT) {
      lastStruck = execution.struck();
    }
    if (!step.endsItself()) {
      openEnded.add(execution);
    }
    concurrentFaults.start(execution);
    await(execution::begun);
    return step.endsItself() ? execution::ended : () -> true;
  }

  private BooleanSupplier heal(Step step) {
    List<String> named =
        new Faults(context.plan, context, view(step, false), random)
            .named(step.nodes(), lastStruck);
    List<FaultExecution> healed =
        concurrentFaults.inForce().stream()
            .filter(it -> step.nodes().isEmpty() || !Collections.disjoint(it.struck(), named))
            .toList();
    if (healed.isEmpty() && !step.nodes().isEmpty()) {
      context.recordMiss("timeline", "the step '" + step + "' found no fault on those nodes");
    }
    healed.forEach(FaultExecution::heal);
    await(() -> healed.stream().allMatch(FaultExecution::ended));
    return () -> true;
  }

  private Optional<Leaders.View> view(Step step, boolean faultNeedsLeader) {
    return context.view(faultNeedsLeader || !Collections.disjoint(step.nodes(), BY_LEADER));
  }

  /** Every episode has deadlines of its own. */
  private void await(BooleanSupplier done) {
    context
        .clock
        .after(UNLIMITED)
        .await(() -> done.getAsBoolean() || context.over() || concurrentFaults.failed());
  }
}
