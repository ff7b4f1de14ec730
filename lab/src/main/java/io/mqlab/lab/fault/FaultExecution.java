package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.lab.cluster.Node;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One fault's life: it is injected, held, undone and recorded. Other threads may watch it. */
final class FaultExecution {
  static final Duration POLL = Duration.ofMillis(20);

  private final FaultContext context;
  private final FaultKind kind;
  private final Optional<Fault> chosen;
  private final FaultActions actions;
  private final Optional<Duration> length;
  private final boolean untilFailover;
  private volatile boolean injected;
  private volatile boolean healNow;
  private volatile long endMs = -1;
  private long inForceMs;
  private Optional<Failover> failover = Optional.empty();

  /**
   * Plans it.
   *
   * @param chosen empty if there was nothing to strike
   * @param length with neither this nor {@code untilFailover}, it lasts until {@link #heal}
   */
  FaultExecution(
      FaultContext context,
      FaultKind kind,
      Optional<Fault> chosen,
      Optional<Duration> length,
      boolean untilFailover) {
    this.context = context;
    this.kind = kind;
    this.chosen = chosen;
    this.actions = new FaultActions(context.clock);
    this.length = untilFailover ? Optional.of(context.patienceTime) : length;
    this.untilFailover = untilFailover;
  }

  List<String> struck() {
    return chosen.map(Fault::struck).orElse(List.of());
  }

  /** Whether the next step may follow. */
  boolean begun() {
    return injected || ended();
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
    long start = context.clock.millis();
    if (chosen.isEmpty()) {
      String doubt =
          kind.targetsLeader()
              ? "no leader could be found to strike"
              : "it found nothing to strike";
      context.recordMiss(kind.toString(), doubt);
      endMs = start;
      return;
    }
    Fault fault = chosen.get();
    context.audience.faultStarted(kind, fault);
    context.episodes.add(this);
    Optional<String> doubt;
    try {
      doubt = strike(fault, start).or(this::laterDoubt);
    } catch (RuntimeException e) {
      record(start, actions.description(), "it broke off before its end", null);
      throw e;
    }
    boolean recovered = context.awaitRecovery();
    if (kind.runsItsCourse()) {
      lookForFailover(start);
    }
    record(
        start,
        recovered ? actions.description() : withThoseStillDown(),
        doubt.orElse(null),
        recovered ? context.clock.millis() - endMs : null);
    if (!recovered && !context.over()) {
      context.audience.notRecovered(kind);
    }
  }

  private void record(
      long start, String description, @Nullable String doubt, @Nullable Long recoveryMs) {
    context.record(
        new FaultRecord(
            kind.toString(),
            actions.nodes(),
            description,
            start,
            endMs,
            doubt,
            failover.orElse(null),
            null,
            recoveryMs,
            inForceMs));
  }

  private String withThoseStillDown() {
    List<String> down =
        actions.nodes().stream()
            .filter(node -> context.targets().node(node).life() == Node.Life.CRASHED)
            .toList();
    return actions.description()
        + (down.isEmpty() ? "" : " (" + Words.list(down) + " did not come back)");
  }

  private Optional<String> strike(Fault fault, long start) {
    int held = kind.runsItsCourse() ? 0 : 1;
    Optional<String> doubt;
    Optional<String> doubtAtEnd;
    context.holding(held);
    try {
      try {
        doubt = kind.runsItsCourse() ? runCourse(fault) : injectAndHold(fault, start);
      } finally {
        doubtAtEnd = fault.undo(context);
      }
      context.audience.faultEnded(kind, fault);
      if (!kind.runsItsCourse()) {
        context.audience.announce(kind + ": healed");
      }
    } finally {
      context.holding(-held);
      endMs = context.clock.millis();
    }
    return doubt.or(() -> doubtAtEnd);
  }

  private Optional<String> runCourse(Fault fault) {
    context.audience.announce(kind + ": begun");
    injected = true;
    try {
      Optional<String> doubt = fault.inject(context, actions);
      announce(doubt);
      return doubt;
    } finally {
      actions.firstMs().ifPresent(this::noteInForceSince);
    }
  }

  private Optional<String> injectAndHold(Fault fault, long start) {
    Optional<String> doubt = fault.inject(context, actions);
    // Its length counts from now, since bringing it about may be slow, as on distant hosts.
    long since = context.clock.millis();
    announce(doubt);
    injected = true;
    hold(start, length.map(it -> since + it.toMillis()).orElse(Long.MAX_VALUE));
    noteInForceSince(since);
    return doubt;
  }

  private void announce(Optional<String> doubt) {
    context.audience.announce(
        kind + ": " + actions.description() + doubt.map(why -> "; " + why).orElse(""));
  }

  private void noteInForceSince(long sinceMs) {
    inForceMs = actions.anyDone() ? context.clock.millis() - sinceMs : 0;
  }

  private Optional<String> laterDoubt() {
    if (context.over()) {
      return Optional.of("the load ended while it was in force");
    }
    return (kind.targetsLeader() || (untilFailover && !context.plan.timeline().isEmpty()))
            && failover.isEmpty()
        ? Optional.of("no other node took over as leader in " + Words.seconds(inForceMs))
        : Optional.empty();
  }

  private void hold(long start, long plannedEnd) {
    long end = plannedEnd;
    while (context.clock.millis() < end && !context.over() && !healNow) {
      if (failover.isEmpty() && lookForFailover(start) && untilFailover) {
        end = context.clock.millis() + context.audience.afterFailover().toMillis();
      }
      context.clock.pause(
          TimeUnit.MILLISECONDS.toNanos(Math.min(POLL.toMillis(), end - context.clock.millis())));
    }
  }

  private boolean lookForFailover(long start) {
    failover =
        context.audience.failoversSince(start).stream()
            .filter(seen -> !kind.targetsLeader() || actions.nodes().contains(seen.from()))
            .findFirst()
            .map(seen -> new Failover(seen.from(), seen.to(), seen.atMs(), struckAt(seen, start)));
    return failover.isPresent();
  }

  /**
   * When this fault struck the old leader, or else one that overlaps it did. A leader can also fall
   * by what is done to others, and then the last such act counts.
   */
  private long struckAt(Failover seen, long start) {
    return actions
        .lastMs(seen.atMs(), seen.from())
        .or(
            () ->
                context.episodes.stream()
                    .filter(other -> !other.ended() || other.endMs > start)
                    .flatMap(other -> other.actions.lastMs(seen.atMs(), seen.from()).stream())
                    .max(Long::compare))
        .or(() -> actions.lastMs(seen.atMs()))
        .orElse(start);
  }
}
