package io.mqlab.lab.fault;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** What the faults of one run share: their targets, their waits and their record. */
final class FaultContext implements RunHooks {
  // Short time-outs hasten a failover, not a replica's return, which takes RocketMQ 5.3 up to 90 s.
  private static final Duration RECOVERY_TIME = Duration.ofMinutes(2);

  final FaultPlan plan;
  final Nemesis.Audience audience;
  final Clock clock;
  final Duration usualLength;
  final Duration patienceTime;

  /** Every fault that has begun. */
  final List<FaultExecution> episodes = new CopyOnWriteArrayList<>();

  private final FaultTargets targets;
  private final List<FaultRecord> records = new ArrayList<>();
  private final AtomicInteger inForce = new AtomicInteger();

  FaultContext(
      FaultPlan plan,
      Timeouts timeouts,
      FaultTargets targets,
      Nemesis.Audience audience,
      Clock clock) {
    this.plan = plan;
    this.targets = targets;
    this.audience = audience;
    this.clock = clock;
    this.usualLength = plan.duration().orElse(Duration.ofSeconds(timeouts.shortened() ? 5 : 15));
    this.patienceTime = Duration.ofSeconds(timeouts.shortened() ? 60 : 120);
  }

  @Override
  public FaultTargets targets() {
    return targets;
  }

  @Override
  public ClientTargets producers() {
    return audience.producers();
  }

  @Override
  public ClientTargets consumers() {
    return audience.consumers();
  }

  @Override
  public boolean over() {
    return audience.over();
  }

  @Override
  public Deadline patience() {
    return deadline(patienceTime);
  }

  private Deadline deadline(Duration time) {
    Clock leapsAtTheEnd =
        new Clock() {
          @Override
          public long nanos() {
            return clock.nanos() + (over() ? time.toNanos() : 0);
          }

          @Override
          public void pause(long nanos) {
            clock.pause(nanos);
          }
        };
    return new Deadline(leapsAtTheEnd, clock.nanos() + time.toNanos());
  }

  /** Where the cluster cannot be seen, it is given as long as a fault lasts. */
  @Override
  public boolean awaitWhole() {
    return audience.canSeeLeaders()
        ? await(RECOVERY_TIME, Leaders.View::whole, () -> false).isPresent()
        : waitUntil(clock.millis() + usualLength.toMillis());
  }

  /** No cluster can be whole while a fault is held, so that time does not count. */
  boolean awaitRecovery() {
    return await(RECOVERY_TIME, Leaders.View::whole, () -> inForce.get() > 0).isPresent();
  }

  /** The cluster once it has a leader, or else as it was last seen. */
  Optional<Leaders.View> view(boolean awaitLeader) {
    return (awaitLeader
            ? await(patienceTime, view -> view.leader() != null, () -> false)
            : Optional.<Leaders.View>empty())
        .or(() -> audience.viewSince(Long.MIN_VALUE));
  }

  /** Returns false if the run is over first. */
  boolean waitUntil(long millis) {
    return !new Deadline(clock, TimeUnit.MILLISECONDS.toNanos(millis)).await(this::over);
  }

  void holding(int change) {
    inForce.addAndGet(change);
  }

  /** Records something that was to be done and was not, or not as planned. */
  void recordMiss(String name, String doubt) {
    long now = clock.millis();
    record(
        new FaultRecord(
            name, List.of(), FaultActions.NOTHING, now, now, doubt, null, null, null, 0L));
  }

  synchronized void record(FaultRecord fault) {
    records.add(fault);
  }

  synchronized List<FaultRecord> records() {
    return records.stream().sorted(Comparator.comparingLong(FaultRecord::startMs)).toList();
  }

  /** A view, newer than now, that meets the condition; empty if none comes in time. */
  private Optional<Leaders.View> await(
      Duration time, Predicate<Leaders.View> condition, BooleanSupplier excused) {
    long since = clock.millis();
    Deadline deadline = deadline(time);
    while (audience.canSeeLeaders() && !deadline.passed()) {
      Optional<Leaders.View> view = audience.viewSince(since).filter(condition);
      if (view.isPresent() || over()) {
        return view;
      }
      deadline = excused.getAsBoolean() ? deadline(time) : deadline;
      clock.pause(FaultExecution.POLL.toNanos());
    }
    return Optional.empty();
  }
}
