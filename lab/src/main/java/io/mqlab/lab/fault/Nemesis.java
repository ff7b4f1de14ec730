package io.mqlab.lab.fault;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.lab.Parallel;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Injects a run's faults, by its timeline or on a seeded schedule, and keeps what they share. */
public final class Nemesis {
  static final Duration POLL = Duration.ofMillis(20);

  /** The load that must follow a recovery, to show that writes resumed. */
  private static final Duration AFTER_RECOVERY = Duration.ofSeconds(2);

  // Short time-outs hasten a failover, not a replica's return, which takes RocketMQ 5.3 up to 90 s.
  private static final Duration RECOVERY_TIME = Duration.ofMinutes(2);

  final FaultPlan plan;
  final FaultTargets targets;
  final RunHooks run;
  final Clock clock;
  final Random random;
  final Duration usualLength;

  /** How long a failover, or another change to the cluster, may take. */
  final Duration changeTime;

  /** Every fault that has begun. */
  final List<FaultExecution> executions = new CopyOnWriteArrayList<>();

  /** The nodes whose data a fault has damaged. */
  final Set<String> damaged = ConcurrentHashMap.newKeySet();

  /** Those that run the release that the run upgrades to. */
  final Set<String> upgraded = ConcurrentHashMap.newKeySet();

  private final List<FaultRecord> records = new CopyOnWriteArrayList<>();

  // A node stands here once for every fault that holds it down.
  private final List<String> held = new ArrayList<>();

  public Nemesis(
      FaultPlan plan,
      Timeouts timeouts,
      long seed,
      FaultTargets targets,
      RunHooks run,
      Clock clock) {
    this.plan = plan;
    this.targets = targets;
    this.run = run;
    this.clock = clock;
    // Random's first values are alike for neighbouring seeds, so the seed is mixed first.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.usualLength = plan.duration().orElse(Duration.ofSeconds(timeouts.shortened() ? 5 : 15));
    this.changeTime = Duration.ofSeconds(timeouts.shortened() ? 60 : 120);
  }

  /** Runs the faults from this time on, with the load held. All is healed when it returns. */
  public void run(long fromMillis) {
    try {
      if (plan.timeline().isEmpty()) {
        new RandomSchedule(this).run(fromMillis);
      } else {
        new TimelineSchedule(this).run();
        awaitApp();
      }
    } finally {
      run.releaseLoad(clock.millis() + AFTER_RECOVERY.toMillis());
    }
  }

  /** The faults that have ended, even if another has failed. */
  public List<FaultRecord> records() {
    return records.stream().sorted(Comparator.comparingLong(FaultRecord::startMs)).toList();
  }

  /** How many faults of this kind have begun. */
  long begun(FaultKind kind) {
    return executions.stream().filter(it -> it.kind().equals(kind)).count();
  }

  /** Says whether the application, if there is one, is at work again after the last fault. */
  boolean awaitApp() {
    long healedMs = executions.stream().mapToLong(FaultExecution::endMs).max().orElse(0);
    return run.app().map(app -> app.awaitRecovery(healedMs)).orElse(true);
  }

  void record(FaultRecord fault) {
    records.add(fault);
  }

  /** Records something that was to be done and was not, or not as planned. */
  void recordMiss(String name, String doubt) {
    long now = clock.millis();
    record(
        new FaultRecord(
            name, List.of(), Injection.NOTHING, now, now, doubt, null, null, null, 0L, null));
  }

  /** The nodes that no fault holds down; all of them if there are none such. */
  synchronized List<String> freeNodes() {
    List<String> free = Fault.without(targets.names(), held);
    return free.isEmpty() ? targets.names() : free;
  }

  synchronized void hold(List<String> nodes) {
    held.addAll(nodes);
  }

  /**
   * Revives those that no other fault holds: side by side, as one's start may wait for another's.
   */
  synchronized void release(List<String> nodes) {
    nodes.forEach(held::remove);
    Parallel.forEach(Fault.without(nodes, held), name -> targets.node(name).revive());
  }

  /** For one change to the cluster, from now. It passes at once if the run is over. */
  Deadline changeDeadline() {
    Clock leapsAtTheEnd =
        new Clock() {
          @Override
          public long nanos() {
            return clock.nanos() + (run.over() ? changeTime.toNanos() : 0);
          }

          @Override
          public void pause(long nanos) {
            clock.pause(nanos);
          }
        };
    return new Deadline(leapsAtTheEnd, clock.nanos() + changeTime.toNanos());
  }

  /**
   * Waits for every replica to be back in sync, and says whether that was seen. Where the cluster
   * cannot be seen, it is given as long as a fault lasts.
   */
  boolean awaitWhole() {
    return run.canSeeLeaders()
        ? await(RECOVERY_TIME, Leaders.View::whole, () -> false).isPresent()
        : waitUntil(clock.millis() + usualLength.toMillis());
  }

  /** No cluster can be whole while a fault is held, so that time does not count. */
  boolean awaitRecovery(Runnable meanwhile) {
    BooleanSupplier anyHeld =
        () -> {
          meanwhile.run();
          return executions.stream().anyMatch(FaultExecution::held);
        };
    return await(RECOVERY_TIME, Leaders.View::whole, anyHeld).isPresent();
  }

  /** A cluster that is whole with no leader has no topic yet. */
  Optional<Leaders.View> awaitLeader() {
    return await(changeTime, view -> view.leader() != null || view.whole(), () -> false);
  }

  /** Returns false if the run is over first. */
  boolean waitUntil(long millis) {
    return !new Deadline(clock, TimeUnit.MILLISECONDS.toNanos(millis)).await(run::over);
  }

  /** A view, newer than now, that meets the condition; empty if none comes in time. */
  private Optional<Leaders.View> await(
      Duration time, Predicate<Leaders.View> condition, BooleanSupplier excused) {
    long since = clock.millis();
    Deadline deadline = clock.after(time);
    while (run.canSeeLeaders() && !deadline.passed() && !run.over()) {
      Optional<Leaders.View> view = run.viewSince(since).filter(condition);
      if (view.isPresent()) {
        return view;
      }
      deadline = excused.getAsBoolean() ? clock.after(time) : deadline;
      clock.pause(POLL.toNanos());
    }
    return Optional.empty();
  }
}
