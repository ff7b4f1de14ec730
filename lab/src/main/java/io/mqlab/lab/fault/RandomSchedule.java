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
  private final Arena arena;
  private final FaultPlan plan;
  private final Random random;
  private final Deque<FaultKind> round = new ArrayDeque<>();
  private int drawn;

  RandomSchedule(Arena arena, Random random) {
    this.arena = arena;
    this.plan = arena.plan;
    this.random = random;
  }

  void run(long fromMillis) {
    long due = fromMillis + plan.interval().toMillis();
    long needed = arena.usualLength.plus(plan.interval()).toMillis();
    while (true) {
      long start = Math.max(due, arena.clock.millis());
      boolean owed = drawn < plan.injected().size();
      if ((!owed && !arena.audience.loadLastsUntil(start + needed)) || !arena.waitUntil(start)) {
        return;
      }
      due = burst() + plan.interval().toMillis();
    }
  }

  /** Returns the time of the last heal. */
  private long burst() {
    List<Episode> burst = new ArrayList<>();
    try (Episodes others = new Episodes()) {
      for (int left = plan.overlap(); left > 0; left--) {
        Episode episode = next(burst.isEmpty());
        if (arena.over() || others.failed()) {
          break;
        }
        burst.add(episode);
        if (left == 1) {
          episode.run();
        } else {
          others.start(episode);
          arena.patience().await(episode::begun);
          long stagger = arena.usualLength.toMillis() / plan.overlap();
          arena.waitUntil(arena.clock.millis() + (long) (random.nextDouble() * (double) stagger));
        }
      }
    }
    return burst.stream().mapToLong(Episode::endMs).max().orElse(arena.clock.millis());
  }

  private Episode next(boolean firstOfBurst) {
    if (round.isEmpty()) {
      List<FaultKind> kinds = new ArrayList<>(plan.injected());
      Collections.shuffle(kinds, random);
      round.addAll(kinds);
    }
    drawn++;
    FaultKind kind = round.remove();
    Optional<Leaders.View> view = arena.view(firstOfBurst || Faults.needsLeader(kind));
    Optional<Fault> fault = new Faults(plan, arena, view, random).choose(kind, List.of());
    boolean untilFailover =
        plan.duration().isEmpty()
            && view.isPresent()
            && fault.filter(it -> deposes(kind, it, view.get())).isPresent();
    return new Episode(arena, kind, fault, Optional.of(arena.usualLength), untilFailover);
  }

  /** Whether the fault should make another node the leader. */
  private boolean deposes(FaultKind kind, Fault fault, Leaders.View view) {
    List<String> all = arena.targets().names();
    List<String> controllers =
        all.stream().filter(it -> !arena.targets().brokers().contains(it)).toList();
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
