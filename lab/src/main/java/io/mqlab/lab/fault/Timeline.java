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
final class Timeline {
  private static final Duration UNLIMITED = Duration.ofDays(365);
  private static final long LATEST_MS = 5000;
  private static final Set<String> BY_LEADER = Set.of("leader", "follower", "followers");

  private final Arena arena;
  private final Random random;
  private final Episodes episodes = new Episodes();
  private final List<Episode> openEnded = new ArrayList<>();
  private List<String> lastStruck = List.of();

  Timeline(Arena arena, Random random) {
    this.arena = arena;
    this.random = random;
  }

  void run() {
    try (episodes) {
      try {
        play();
        if (!openEnded.stream().allMatch(Episode::ended) && !episodes.failed()) {
          arena.waitUntil(arena.clock.millis() + arena.usualLength.toMillis());
        }
      } finally {
        openEnded.forEach(Episode::heal);
      }
    }
  }

  private void play() {
    BooleanSupplier previousDone = () -> true;
    for (Step step : arena.plan.timeline()) {
      if (step.relative()) {
        await(previousDone);
      }
      long due = step.time().toMillis() + (step.relative() ? arena.clock.millis() : 0);
      if (!arena.waitUntil(due) || episodes.failed()) {
        return;
      }
      if (arena.clock.millis() - due > LATEST_MS) {
        arena.recordMiss(
            "timeline",
            "the step '" + step + "' came " + Words.seconds(arena.clock.millis() - due) + " late");
      }
      previousDone = step.fault().isPresent() ? strike(step, step.fault().get()) : heal(step);
    }
  }

  private BooleanSupplier strike(Step step, FaultKind kind) {
    Optional<Leaders.View> view = view(step, step.nodes().isEmpty() && Faults.needsLeader(kind));
    Faults faults = new Faults(arena.plan, arena, view, random);
    List<String> named = faults.named(step.nodes(), lastStruck);
    Optional<Fault> fault =
        named.isEmpty() && !step.nodes().isEmpty() ? Optional.empty() : faults.choose(kind, named);
    Episode episode = new Episode(arena, kind, fault, step.length(), step.untilFailover());
    if (kind.means() != FaultKind.Means.CLIENT) {
      lastStruck = episode.struck();
    }
    if (!step.endsItself()) {
      openEnded.add(episode);
    }
    episodes.start(episode);
    await(episode::begun);
    return step.endsItself() ? episode::ended : () -> true;
  }

  private BooleanSupplier heal(Step step) {
    List<String> named =
        new Faults(arena.plan, arena, view(step, false), random).named(step.nodes(), lastStruck);
    List<Episode> healed =
        episodes.inForce().stream()
            .filter(it -> step.nodes().isEmpty() || !Collections.disjoint(it.struck(), named))
            .toList();
    if (healed.isEmpty() && !step.nodes().isEmpty()) {
      arena.recordMiss("timeline", "the step '" + step + "' found no fault on those nodes");
    }
    healed.forEach(Episode::heal);
    await(() -> healed.stream().allMatch(Episode::ended));
    return () -> true;
  }

  private Optional<Leaders.View> view(Step step, boolean faultNeedsLeader) {
    return arena.view(faultNeedsLeader || !Collections.disjoint(step.nodes(), BY_LEADER));
  }

  /** Every episode has deadlines of its own. */
  private void await(BooleanSupplier done) {
    arena
        .clock
        .after(UNLIMITED)
        .await(() -> done.getAsBoolean() || arena.over() || episodes.failed());
  }
}
