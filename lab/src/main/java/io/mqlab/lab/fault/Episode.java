package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.result.Failover;
import io.mqlab.api.result.FaultRecord;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.lab.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One fault's life: it is injected, held, undone and recorded. Other threads may watch it. */
final class Episode {
  static final Duration POLL = Duration.ofMillis(20);

  private final Arena arena;
  private final FaultKind kind;
  private final Optional<Fault> chosen;
  private final Acts acts;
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
  Episode(
      Arena arena,
      FaultKind kind,
      Optional<Fault> chosen,
      Optional<Duration> length,
      boolean untilFailover) {
    this.arena = arena;
    this.kind = kind;
    this.chosen = chosen;
    this.acts = new Acts(arena.clock);
    this.length = untilFailover ? Optional.of(arena.patienceTime) : length;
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
    long start = arena.clock.millis();
    if (chosen.isEmpty()) {
      String doubt =
          kind.targetsLeader()
              ? "no leader could be found to strike"
              : "it found nothing to strike";
      arena.recordMiss(kind.toString(), doubt);
      endMs = start;
      return;
    }
    Fault fault = chosen.get();
    arena.audience.faultStarted(kind, fault);
    arena.episodes.add(this);
    Optional<String> doubt;
    try {
      doubt = strike(fault, start).or(this::laterDoubt);
    } catch (RuntimeException e) {
      record(start, acts.description(), "it broke off before its end", null);
      throw e;
    }
    boolean recovered = arena.awaitRecovery();
    if (kind.runsItsCourse()) {
      lookForFailover(start);
    }
    record(
        start,
        recovered ? acts.description() : withThoseStillDown(),
        doubt.orElse(null),
        recovered ? arena.clock.millis() - endMs : null);
    if (!recovered && !arena.over()) {
      arena.audience.notRecovered(kind);
    }
  }

  private void record(
      long start, String description, @Nullable String doubt, @Nullable Long recoveryMs) {
    arena.record(
        new FaultRecord(
            kind.toString(),
            acts.nodes(),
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
        acts.nodes().stream()
            .filter(node -> arena.targets().node(node).life() == Node.Life.CRASHED)
            .toList();
    return acts.description()
        + (down.isEmpty() ? "" : " (" + Words.list(down) + " did not come back)");
  }

  private Optional<String> strike(Fault fault, long start) {
    int held = kind.runsItsCourse() ? 0 : 1;
    Optional<String> doubt;
    Optional<String> doubtAtEnd;
    arena.holding(held);
    try {
      try {
        doubt = kind.runsItsCourse() ? runCourse(fault) : injectAndHold(fault, start);
      } finally {
        doubtAtEnd = fault.undo(arena);
      }
      arena.audience.faultEnded(kind, fault);
      if (!kind.runsItsCourse()) {
        arena.audience.announce(kind + ": healed");
      }
    } finally {
      arena.holding(-held);
      endMs = arena.clock.millis();
    }
    return doubt.or(() -> doubtAtEnd);
  }

  private Optional<String> runCourse(Fault fault) {
    arena.audience.announce(kind + ": begun");
    injected = true;
    try {
      Optional<String> doubt = fault.inject(arena, acts);
      announce(doubt);
      return doubt;
    } finally {
      acts.firstMs().ifPresent(this::noteInForceSince);
    }
  }

  private Optional<String> injectAndHold(Fault fault, long start) {
    Optional<String> doubt = fault.inject(arena, acts);
    // Its length counts from now, since bringing it about may be slow, as on distant hosts.
    long since = arena.clock.millis();
    announce(doubt);
    injected = true;
    hold(start, length.map(it -> since + it.toMillis()).orElse(Long.MAX_VALUE));
    noteInForceSince(since);
    return doubt;
  }

  private void announce(Optional<String> doubt) {
    arena.audience.announce(
        kind + ": " + acts.description() + doubt.map(why -> "; " + why).orElse(""));
  }

  private void noteInForceSince(long sinceMs) {
    inForceMs = acts.anyDone() ? arena.clock.millis() - sinceMs : 0;
  }

  private Optional<String> laterDoubt() {
    if (arena.over()) {
      return Optional.of("the load ended while it was in force");
    }
    return (kind.targetsLeader() || (untilFailover && !arena.plan.timeline().isEmpty()))
            && failover.isEmpty()
        ? Optional.of("no other node took over as leader in " + Words.seconds(inForceMs))
        : Optional.empty();
  }

  private void hold(long start, long plannedEnd) {
    long end = plannedEnd;
    while (arena.clock.millis() < end && !arena.over() && !healNow) {
      if (failover.isEmpty() && lookForFailover(start) && untilFailover) {
        end = arena.clock.millis() + arena.audience.afterFailover().toMillis();
      }
      arena.clock.pause(
          TimeUnit.MILLISECONDS.toNanos(Math.min(POLL.toMillis(), end - arena.clock.millis())));
    }
  }

  private boolean lookForFailover(long start) {
    failover =
        arena.audience.failoversSince(start).stream()
            .filter(seen -> !kind.targetsLeader() || acts.nodes().contains(seen.from()))
            .findFirst()
            .map(seen -> new Failover(seen.from(), seen.to(), seen.atMs(), struckAt(seen, start)));
    return failover.isPresent();
  }

  /**
   * When this fault struck the old leader, or else one that overlaps it did. A leader can also fall
   * by what is done to others, and then the last such act counts.
   */
  private long struckAt(Failover seen, long start) {
    return acts.lastMs(seen.atMs(), seen.from())
        .or(
            () ->
                arena.episodes.stream()
                    .filter(other -> !other.ended() || other.endMs > start)
                    .flatMap(other -> other.acts.lastMs(seen.atMs(), seen.from()).stream())
                    .max(Long::compare))
        .or(() -> acts.lastMs(seen.atMs()))
        .orElse(start);
  }
}
