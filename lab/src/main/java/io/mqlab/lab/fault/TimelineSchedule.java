package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Plays a scenario's exact steps. What no step heals lasts a usual length beyond the last one. */
final class TimelineSchedule {
  private static final Duration UNLIMITED = Duration.ofDays(365);
  private static final long LATEST_MS = 5000;

  private final Nemesis nemesis;
  private final ConcurrentFaults concurrentFaults = new ConcurrentFaults();
  private final List<FaultExecution> openEnded = new ArrayList<>();
  private List<String> lastStruck = List.of();

  TimelineSchedule(Nemesis nemesis) {
    this.nemesis = nemesis;
  }

  void run() {
    try (concurrentFaults) {
      try {
        play();
        if (!openEnded.stream().allMatch(FaultExecution::ended) && !concurrentFaults.failed()) {
          nemesis.waitUntil(nemesis.clock.millis() + nemesis.usualLength.toMillis());
        }
      } finally {
        openEnded.forEach(FaultExecution::heal);
      }
    }
  }

  private void play() {
    BooleanSupplier previousDone = () -> true;
    List<Step> steps = nemesis.plan.timeline();
    for (int at = 0; at < steps.size(); at++) {
      Step step = steps.get(at);
      if (step.relative()) {
        await(previousDone);
      }
      long due = step.time().toMillis() + (step.relative() ? nemesis.clock.millis() : 0);
      if (!nemesis.waitUntil(due) || concurrentFaults.failed()) {
        return;
      }
      if (nemesis.clock.millis() - due > LATEST_MS) {
        nemesis.recordMiss(
            "timeline",
            "the step '%s' came %s late"
                .formatted(step, Words.seconds(nemesis.clock.millis() - due)));
      }
      previousDone = () -> true;
      if (step.fault().isPresent()) {
        FaultExecution execution =
            inject(step, nemesis.plan, strikeByMs(step, steps.subList(at + 1, steps.size())));
        previousDone = () -> !execution.endsItself() || execution.ended();
      } else if (heal(step).isEmpty() && !step.nodes().isEmpty()) {
        nemesis.recordMiss("timeline", "the step '" + step + "' found no fault on those nodes");
      }
    }
  }

  /** A fault that waits for its moment must leave the next step that has a time its own. */
  private static long strikeByMs(Step step, List<Step> later) {
    return later.stream()
        .filter(next -> !next.relative())
        .mapToLong(
            next -> next.time().minus(step.length().orElse(Duration.ofSeconds(1))).toMillis())
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** Returns once the fault has begun. The plan gives its options. */
  FaultExecution inject(Step step, FaultPlan plan, long strikeByMs) {
    Fault fault = Faults.named(step.fault().orElseThrow());
    Candidates candidates = new Candidates(nemesis);
    List<String> named = nodesOf(step, candidates);
    List<String> victims =
        named.isEmpty() && !step.nodes().isEmpty() ? named : candidates.victimsOf(fault, named);
    FaultExecution execution =
        new FaultExecution(nemesis, plan, fault, victims, step.length(), step.untilFailover());
    execution.strikeBy(strikeByMs);
    if (step.nodes().size() == 1) {
      Step.Role.named(step.nodes().get(0)).ifPresent(execution::aimedAt);
    }
    if (!fault.kind.strikesClient()) {
      lastStruck = execution.nodes();
    }
    if (!execution.endsItself()) {
      openEnded.add(execution);
    }
    concurrentFaults.start(execution);
    await(execution::begun);
    return execution;
  }

  /** Returns the faults that the step names, once they have ended. */
  List<FaultExecution> heal(Step step) {
    List<String> named = nodesOf(step, new Candidates(nemesis));
    List<FaultExecution> healed =
        concurrentFaults.inForce().stream()
            .filter(it -> step.nodes().isEmpty() || !Collections.disjoint(it.nodes(), named))
            .toList();
    healed.forEach(FaultExecution::heal);
    await(() -> healed.stream().allMatch(FaultExecution::ended));
    return healed;
  }

  ConcurrentFaults faults() {
    return concurrentFaults;
  }

  /** Whether the roles "it" and "others" mean anything yet. */
  boolean hasStruck() {
    return !lastStruck.isEmpty();
  }

  /** The nodes that a step's words stand for; empty if one of the words fits none. */
  private List<String> nodesOf(Step step, Candidates candidates) {
    List<List<String>> each =
        step.nodes().stream()
            .map(
                it ->
                    Step.Role.named(it)
                        .map(role -> candidates.having(role, lastStruck))
                        .orElse(nemesis.targets.called(it)))
            .toList();
    return each.contains(List.of())
        ? List.of()
        : each.stream().flatMap(List::stream).distinct().toList();
  }

  /** Every fault has deadlines of its own. */
  void await(BooleanSupplier done) {
    nemesis
        .clock
        .after(UNLIMITED)
        .await(() -> done.getAsBoolean() || nemesis.run.over() || concurrentFaults.failed());
  }
}
