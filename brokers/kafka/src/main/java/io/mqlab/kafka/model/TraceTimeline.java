package io.mqlab.kafka.model;

import static io.mqlab.kafka.model.PartitionState.node;

import io.mqlab.api.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Turns a trace into a timeline. A real cluster takes most steps by itself, so those become waits.
 * It also replicates within milliseconds, so where the trace has a follower lag, a cut makes it.
 */
final class TraceTimeline {
  private static final String CUT_OFF = "partition-random-node";
  // Each of these leaves room for a busy machine.
  private static final Duration FIRST_WRITES = Duration.ofSeconds(4);
  private static final Duration AFTER_SESSION = Duration.ofSeconds(3);
  private static final Duration RECONNECT = Duration.ofSeconds(8);
  private static final Duration START = Duration.ofSeconds(15);
  // Enough for many writes, and for sessions to expire in order; less than a session.
  private static final Duration MOMENT = Duration.ofSeconds(1);

  private final Duration untilFenced;
  private final List<Step> timeline = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final Map<Integer, Duration> outSince = new TreeMap<>();
  private final Set<Integer> heldBack = new HashSet<>();
  private final Set<Integer> blackedOut = new HashSet<>();
  private Duration lastStep = Duration.ZERO;
  private Duration due = FIRST_WRITES;

  TraceTimeline(List<Transition> trace, Duration sessionTimeout) {
    untilFenced = sessionTimeout.plus(AFTER_SESSION);
    for (int at = 0; at < trace.size(); at++) {
      translate(trace.get(at), at + 1);
    }
    finish(trace.get(trace.size() - 1));
  }

  List<Step> timeline() {
    return timeline;
  }

  List<String> remarks() {
    return remarks;
  }

  private void translate(Transition step, int number) {
    int id = step.replica();
    switch (step.action()) {
      case WRITE, COMMIT, VANISH -> due = timeline.isEmpty() ? due : due.plus(MOMENT);
      case FETCH, TRUNCATE, EXPAND -> release(id);
      case SHRINK -> {
        if (!outSince.containsKey(id)) {
          remarks.add("A cut stands for " + node(id) + " falling behind in step " + number + ".");
          inject(CUT_OFF, id);
          heldBack.add(id);
        }
        awaitFencing(id);
      }
      case FAILOVER, FENCE -> awaitFencing(id);
      case CUT -> {
        if (!heldBack.remove(id)) {
          inject(CUT_OFF, id);
        }
      }
      case PAUSE -> stop("hammer-time", step, number);
      case KILL -> stop("kill-node", step, number);
      case POWER_CUT -> stop("crash-random-nodes", step, number);
      case BLACKOUT -> {
        holdGapOpen(step, step.before().leader(), number);
        add(Optional.of("crash-all-nodes"), List.of());
        step.after().replicas().forEach(it -> blackedOut.add(it.id()));
        blackedOut.forEach(it -> outSince.putIfAbsent(it, lastStep));
        heldBack.clear();
      }
      case HEAL -> heal(id, RECONNECT);
      case RESTART -> heal(id, START);
    }
    if (step.elects()) {
      release(step.after().leader());
    }
  }

  private void stop(String fault, Transition step, int number) {
    holdGapOpen(step, step.replica(), number);
    heldBack.remove(step.replica());
    inject(fault, step.replica());
  }

  private void holdGapOpen(Transition step, int id, int number) {
    if (isAheadOfItsFollowers(step.before(), id)) {
      remarks.add(
          ("Step %s strikes between an acknowledgement and the next fetch, which is a matter of"
                  + " milliseconds. A cut of %s just before it holds that gap open.")
              .formatted(number, node(id)));
      inject(CUT_OFF, id);
    }
  }

  private boolean isAheadOfItsFollowers(PartitionState state, int id) {
    return id != 0
        && id == state.leader()
        && !outSince.containsKey(id)
        && state.isr().stream()
            .filter(follower -> follower != id && !outSince.containsKey(follower))
            .anyMatch(follower -> !state.replica(follower).messages().containsAll(state.acked()));
  }

  private void inject(String fault, int id) {
    add(Optional.of(fault), List.of(node(id)));
    outSince.putIfAbsent(id, lastStep);
  }

  private void awaitFencing(int id) {
    Duration fenced = outSince.getOrDefault(id, Duration.ZERO).plus(untilFenced);
    due = fenced.compareTo(due) > 0 ? fenced : due;
  }

  private void release(int id) {
    if (heldBack.remove(id)) {
      heal(id, RECONNECT);
    }
  }

  private void heal(int id, Duration untilBack) {
    if (outSince.remove(id) == null) {
      return;
    }
    // One fault took the power from all, and it ends for all at once.
    if (blackedOut.contains(id)) {
      add(Optional.empty(), List.of());
      outSince.clear();
      blackedOut.clear();
    } else {
      add(Optional.empty(), List.of(node(id)));
    }
    due = lastStep.plus(untilBack);
  }

  private void finish(Transition end) {
    int last = timeline.size() - 1;
    Step fault = timeline.get(last);
    if (end.action() == Transition.Action.FAILOVER
        && fault.fault().isPresent()
        && fault.nodes().equals(List.of(node(end.replica())))) {
      // Waiting until the failover is seen is surer than any fixed time.
      timeline.set(
          last,
          new Step(
              fault.time(),
              fault.relative(),
              fault.fault(),
              fault.nodes(),
              Optional.empty(),
              true));
      due = lastStep;
      if (last == 0) {
        return;
      }
    } else if (outSince.isEmpty()) {
      return;
    }
    add(Optional.empty(), List.of());
  }

  private void add(Optional<String> fault, List<String> nodes) {
    timeline.add(
        new Step(due.minus(lastStep), !timeline.isEmpty(), fault, nodes, Optional.empty(), false));
    lastStep = due;
    due = due.plus(MOMENT);
  }
}
