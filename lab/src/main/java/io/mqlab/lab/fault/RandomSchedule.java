package io.mqlab.lab.fault;

import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Every named fault comes once, in a seeded order, even if the load must go on longer for it;
 * further rounds follow while there is time. They come in bursts of as many as may overlap, and the
 * cluster may recover between bursts.
 */
final class RandomSchedule {
  private final FaultContext context;
  private final FaultPlan plan;
  private final Random random;
  private final Deque<FaultKind> round = new ArrayDeque<>();
  private int drawn;

  RandomSchedule(FaultContext context, Random random) {
    this.context = context;
    this.plan = context.plan;
    this.random = random;
  }

  void run(long fromMillis) {
    long due = fromMillis + plan.interval().toMillis();
    long needed = context.usualLength.plus(plan.interval()).toMillis();
    while (true) {
      long start = Math.max(due, context.clock.millis());
      boolean owed = drawn < plan.injected().size();
      if ((!owed && !context.audience.loadLastsUntil(start + needed))
          || !context.waitUntil(start)) {
        return;
      }
      due = burst() + plan.interval().toMillis();
    }
  }

  /** Returns the time of the last heal. */
  private long burst() {
    List<FaultExecution> burst = new ArrayList<>();
    try (ConcurrentFaults others = new ConcurrentFaults()) {
      for (int left = plan.overlap(); left > 0; left--) {
        FaultExecution execution = next(burst.isEmpty());
        if (context.over() || others.failed()) {
          break;
        }
        burst.add(execution);
        if (left == 1) {
          execution.run();
        } else {
          others.start(execution);
          context.patience().await(execution::begun);
          long stagger = context.usualLength.toMillis() / plan.overlap();
          context.waitUntil(
              context.clock.millis() + (long) (random.nextDouble() * (double) stagger));
        }
      }
    }
    return burst.stream().mapToLong(FaultExecution::endMs).max().orElse(context.clock.millis());
  }

  private FaultExecution next(boolean firstOfBurst) {
    if (round.isEmpty()) {
      List<FaultKind> kinds = new ArrayList<>(plan.injected());
      Collections.shuffle(kinds, random);
      round.addAll(kinds);
    }
    drawn++;
    FaultKind kind = round.remove();
    Optional<Leaders.View> view = context.view(firstOfBurst || Faults.needsLeader(kind));
    Optional<Fault> fault = new Faults(plan, context, view, random).choose(kind, List.of());
    boolean untilFailover =
        plan.duration().isEmpty()
            && view.isPresent()
            && fault.filter(it -> deposes(kind, it, view.get())).isPresent();
    return new FaultExecution(
        context, kind, fault, Optional.of(context.usualLength), untilFailover);
  }

  /** Whether the fault should make another node the leader. */
  private boolean deposes(FaultKind kind, Fault fault, Leaders.View view) {
    List<String> all = context.targets().names();
    List<String> controllers =
        all.stream().filter(it -> !context.targets().brokers().contains(it)).toList();
    List<String> voters = controllers.isEmpty() ? all : controllers;
    boolean majorityLeft =
        voters.stream().filter(fault.struck()::contains).count() * 2 < voters.size();
    boolean heirExists = view.replicas().stream().anyMatch(node -> !fault.struck().contains(node));
    // Under the others a leader may well stay, and two faults may each wait for the other's end.
    boolean removesNode =
        plan.overlap() == 1
            && kind != FaultKind.PARTITION_ONE_WAY
            && !(fault instanceof Fault.Impair || fault instanceof Fault.FullDisk);
    return view.leader() != null
        && fault.struck().contains(view.leader())
        && heirExists
        && ((removesNode && majorityLeft) || kind.targetsLeader());
  }
}
