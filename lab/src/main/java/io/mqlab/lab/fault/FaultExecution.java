package io.mqlab.lab.fault;

import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.cluster.Node;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One fault's life: it is injected, held, undone and recorded. Other threads may watch it. */
final class FaultExecution {
  private final Nemesis nemesis;
  private final RunHooks run;
  private final Clock clock;
  private final Fault fault;
  private final FaultKind kind;
  private final Injection injection;
  private final Optional<Duration> length;
  private final boolean untilFailover;
  private final boolean runsItsCourse;
  private volatile boolean injected;
  private volatile boolean healNow;
  private volatile long endMs = -1;
  private Optional<Step.Role> role = Optional.empty();
  private long startMs;
  private long inForceMs;
  private Optional<Failover> failover = Optional.empty();

  /**
   * Plans it.
   *
   * @param victims empty if there was nothing to strike
   * @param length with neither this nor {@code untilFailover}, it lasts until {@link #heal}
   */
  FaultExecution(
      Nemesis nemesis,
      FaultPlan plan,
      Fault fault,
      List<String> victims,
      Optional<Duration> length,
      boolean untilFailover) {
    this.nemesis = nemesis;
    this.run = nemesis.run;
    this.clock = nemesis.clock;
    this.fault = fault;
    this.kind = fault.kind;
    this.injection = new Injection(nemesis, plan, kind, victims);
    this.length = untilFailover ? Optional.of(nemesis.changeTime) : length;
    this.untilFailover = untilFailover;
    this.runsItsCourse = kind.has(Trait.RUNS_ITS_COURSE);
  }

  List<String> nodes() {
    return injection.nodes;
  }

  /** As {@link Injection#strikeBy}. */
  void strikeBy(long millis) {
    injection.strikeBy(millis);
  }

  /** Notes the role for which its node was chosen. The record keeps one that only it can show. */
  void aimedAt(Step.Role aim) {
    role = Optional.of(aim).filter(Step.Role::ofPlugIn);
  }

  FaultKind kind() {
    return kind;
  }

  /** What has been done. Ask once it is held, or has ended. */
  String description() {
    return injection.description()
        + role.filter(any -> !injection.affected().isEmpty())
            .map(it -> " (the " + Names.of(it).replace('-', ' ') + ")")
            .orElse("");
  }

  /** Why it may have had no effect. Ask once it is held, or has ended. */
  Optional<String> doubt() {
    return injection.doubt();
  }

  /** Whether it ends with no {@link #heal}. */
  boolean endsItself() {
    return length.isPresent() || runsItsCourse;
  }

  /** Whether the next step may follow. */
  boolean begun() {
    return injected || ended();
  }

  boolean held() {
    return !runsItsCourse && !ended();
  }

  boolean ended() {
    return endMs >= 0;
  }

  long endMs() {
    return endMs;
  }

  void heal() {
    healNow = true;
  }

  /** Returns once the cluster has recovered, or it is clear that it will not. */
  void run() {
    startMs = clock.millis();
    if (injection.victims.isEmpty()) {
      boolean leader = kind.has(Trait.TARGETS_LEADER);
      String why = leader ? "no leader could be found to strike" : "it found nothing to strike";
      injection.doubt(why);
      nemesis.recordMiss(kind.name(), why);
      endMs = startMs;
      return;
    }
    run.faultStarted(kind, struck());
    nemesis.executions.add(this);
    try {
      injectAndUndo();
    } catch (RuntimeException e) {
      record(injection.description(), "it broke off before its end", null);
      throw e;
    }
    if (run.over() && run.hasLoad()) {
      injection.doubt("the load ended while it was in force");
    } else if (failover.isEmpty()
        && (kind.has(Trait.TARGETS_LEADER)
            || (untilFailover && !injection.plan.timeline().isEmpty()))) {
      injection.doubt("no other node took over as leader in " + Words.seconds(inForceMs));
    }
    boolean recovered = nemesis.awaitRecovery(injection::recovering);
    if (runsItsCourse) {
      findFailover();
    }
    record(
        recovered ? description() : withThoseStillDown(),
        injection.doubt().orElse(null),
        recovered ? clock.millis() - endMs : null);
    if (!recovered && !run.over()) {
      run.notRecovered(kind);
    }
  }

  private List<String> struck() {
    return kind.needs(FaultKind.Need.APP) ? injection.victims : nodes();
  }

  private void record(String description, @Nullable String doubt, @Nullable Long recoveryMs) {
    nemesis.record(
        new FaultRecord(
            kind.name(),
            injection.affected(),
            description,
            startMs,
            endMs,
            doubt,
            failover.orElse(null),
            null,
            recoveryMs,
            inForceMs,
            role.map(Names::of).orElse(null)));
  }

  private String withThoseStillDown() {
    List<String> down =
        injection.affected().stream()
            .filter(node -> nemesis.targets.node(node).state() == Node.State.CRASHED)
            .toList();
    return description() + (down.isEmpty() ? "" : " (" + Words.list(down) + " did not come back)");
  }

  private void injectAndUndo() {
    try {
      try {
        if (runsItsCourse) {
          runCourse();
        } else {
          injectAndHold();
        }
      } catch (RuntimeException e) {
        injection.doubt("it broke off: " + Causes.rootMessage(e));
        throw e;
      } finally {
        injection.undo();
      }
      run.faultEnded(kind, struck());
      if (!runsItsCourse && !injection.description().equals(Injection.NOTHING)) {
        run.announce(kind + ": healed");
      }
    } finally {
      endMs = clock.millis();
    }
  }

  private void runCourse() {
    run.announce(kind + ": begun");
    injected = true;
    try {
      fault.inject(injection);
      announce();
    } finally {
      injection.firstActMs().ifPresent(this::noteInForceSince);
    }
  }

  private void injectAndHold() {
    fault.inject(injection);
    // Its length counts from now, since bringing it about may be slow, as on distant hosts.
    long since = clock.millis();
    announce();
    injected = true;
    long end = length.map(it -> since + it.toMillis()).orElse(Long.MAX_VALUE);
    while (clock.millis() < end && !run.over() && !healNow) {
      if (failover.isEmpty() && findFailover() && untilFailover) {
        end = clock.millis() + run.afterFailover().toMillis();
      }
      long pauseMs = Math.min(Nemesis.POLL.toMillis(), end - clock.millis());
      clock.pause(TimeUnit.MILLISECONDS.toNanos(pauseMs));
    }
    if (injection.plan.duration().isEmpty() && injection.plan.timeline().isEmpty()) {
      new Deadline(clock, TimeUnit.MILLISECONDS.toNanos(since) + nemesis.changeTime.toNanos())
          .await(Duration.ofMillis(500), () -> healNow || run.over() || injection.complete());
    }
    noteInForceSince(since);
  }

  private void announce() {
    run.announce(kind + ": " + description() + injection.doubt().map(why -> "; " + why).orElse(""));
  }

  private void noteInForceSince(long sinceMs) {
    inForceMs = injection.description().equals(Injection.NOTHING) ? 0 : clock.millis() - sinceMs;
  }

  private boolean findFailover() {
    failover =
        run.failoversSince(startMs).stream()
            .filter(
                it -> !kind.has(Trait.TARGETS_LEADER) || injection.affected().contains(it.from()))
            .findFirst()
            .map(seen -> new Failover(seen.from(), seen.to(), seen.atMs(), causedAtMs(seen)));
    return failover.isPresent();
  }

  /**
   * When this fault struck the old leader, or else one that overlaps it did. A leader can also fall
   * by what is done to others, and then the last such act counts.
   */
  private long causedAtMs(Failover seen) {
    Predicate<List<String>> oldLeader = nodes -> nodes.contains(seen.from());
    return injection
        .lastActMs(seen.atMs(), oldLeader)
        .or(
            () ->
                nemesis.executions.stream()
                    .filter(other -> !other.ended() || other.endMs > startMs)
                    .flatMap(other -> other.injection.lastActMs(seen.atMs(), oldLeader).stream())
                    .max(Long::compare))
        .or(() -> injection.lastActMs(seen.atMs(), any -> true))
        .orElse(startMs);
  }
}
