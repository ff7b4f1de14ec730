package io.mqlab.lab.fault;

import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Every named fault comes once, in a seeded order, even if the load must go on longer for it;
 * further rounds follow while there is time. They come in bursts of as many as may overlap, and the
 * cluster may recover between bursts.
 */
final class RandomSchedule {
  private final Nemesis nemesis;
  private final FaultPlan plan;
  private final Deque<FaultKind> round = new ArrayDeque<>();
  private final List<FaultKind> kinds = new ArrayList<>();
  private int drawn;

  RandomSchedule(Nemesis nemesis) {
    this.nemesis = nemesis;
    this.plan = nemesis.plan;
    for (FaultKind kind : plan.injected()) {
      kinds.addAll(Collections.nCopies(Faults.named(kind.name()).turns(nemesis.run), kind));
    }
  }

  void run(long fromMillis) {
    long due = fromMillis + plan.interval().toMillis();
    long needed = nemesis.usualLength.plus(plan.interval()).toMillis();
    while (true) {
      nemesis.run.awaitWork();
      long start = Math.max(due, nemesis.clock.millis());
      boolean owed = drawn < kinds.size();
      if ((!owed && !nemesis.run.loadLastsUntil(start + needed)) || !nemesis.waitUntil(start)) {
        return;
      }
      long healedMs = burst();
      if (!nemesis.awaitApp()) {
        return;
      }
      // The calm between an application's faults shows what it drops on purpose.
      due =
          (nemesis.run.app().isPresent() ? nemesis.clock.millis() : healedMs)
              + plan.interval().toMillis();
    }
  }

  /** Returns the time of the last heal. */
  private long burst() {
    List<FaultExecution> burst = new ArrayList<>();
    try (ConcurrentFaults others = new ConcurrentFaults()) {
      for (int left = plan.overlap(); left > 0; left--) {
        FaultExecution execution = next(burst.isEmpty());
        if (nemesis.run.over() || others.failed()) {
          break;
        }
        burst.add(execution);
        if (left == 1) {
          execution.run();
        } else {
          others.start(execution);
          nemesis.changeDeadline().await(execution::begun);
          long stagger = nemesis.usualLength.toMillis() / plan.overlap();
          nemesis.waitUntil(
              nemesis.clock.millis() + (long) (nemesis.random.nextDouble() * (double) stagger));
        }
      }
    }
    return burst.stream().mapToLong(FaultExecution::endMs).max().orElse(nemesis.clock.millis());
  }

  private FaultExecution next(boolean firstOfBurst) {
    if (round.isEmpty()) {
      List<FaultKind> shuffled = new ArrayList<>(kinds);
      Collections.shuffle(shuffled, nemesis.random);
      round.addAll(shuffled);
    }
    drawn++;
    Fault fault = Faults.named(round.remove().name());
    Candidates candidates = new Candidates(nemesis);
    if (firstOfBurst) {
      candidates.awaitLeader();
    }
    Optional<Step.Role> aim =
        plan.targets().isEmpty() || !fault.kind.canBeAimed()
            ? Optional.empty()
            : Optional.of(plan.targets().get(nemesis.random.nextInt(plan.targets().size())));
    List<String> named = aim.map(role -> candidates.having(role, List.of())).orElse(List.of());
    List<String> victims =
        aim.isPresent() && named.isEmpty() ? named : candidates.victimsOf(fault, named);
    boolean untilFailover =
        plan.duration().isEmpty()
            && candidates.view().filter(view -> deposes(fault.kind, victims, view)).isPresent();
    FaultExecution execution =
        new FaultExecution(
            nemesis, plan, fault, victims, Optional.of(nemesis.usualLength), untilFailover);
    aim.ifPresent(execution::aimedAt);
    return execution;
  }

  /** Whether the fault should make another node the leader. */
  private boolean deposes(FaultKind kind, List<String> victims, Leaders.View view) {
    List<String> all = nemesis.targets.names();
    List<String> controllers = Fault.without(all, nemesis.targets.brokers());
    List<String> voters = controllers.isEmpty() ? all : controllers;
    boolean majorityLeft = voters.stream().filter(victims::contains).count() * 2 < voters.size();
    // Two faults that overlap may each wait for the other's end.
    boolean removesNodes = plan.overlap() == 1 && kind.has(FaultKind.Trait.REMOVES_NODES);
    return view.leader() != null
        && victims.contains(view.leader())
        && !victims.containsAll(view.replicas())
        && ((removesNodes && majorityLeft) || kind.has(FaultKind.Trait.TARGETS_LEADER));
  }
}
