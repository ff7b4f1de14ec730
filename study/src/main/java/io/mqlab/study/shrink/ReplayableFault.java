package io.mqlab.study.shrink;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.api.scenario.Step;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.RunResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A fault of a finished run, in a form that can be played again.
 *
 * @param nodes the nodes that it struck then
 * @param roles what to strike next time, when another node may lead
 */
record ReplayableFault(
    FaultKind kind, List<String> nodes, List<String> roles, long startMs, long lengthMs) {
  private static final long FIRST_MS = 3000;
  private static final long LONGEST_GAP_MS = 10_000;

  /** Those of the run's faults that were in force, and are of these kinds. */
  static List<ReplayableFault> of(RunResult run, List<FaultKind> kinds) {
    List<ReplayableFault> all = new ArrayList<>();
    for (FaultRecord fault : run.faults()) {
      for (FaultKind kind : kinds) {
        if (fault.lengthMs() > 0 && kind.name().equals(fault.name())) {
          List<String> roles =
              kind.has(Trait.CHOOSES_TARGET)
                  ? List.of()
                  : fault.role() != null ? List.of(fault.role()) : roles(fault, run.nodes());
          if (kind.needs(FaultKind.Need.ZONES)) {
            // Next time, two roles may be in two zones.
            String leader = Names.of(Step.Role.LEADER);
            roles = roles.contains(leader) ? List.of(leader) : fault.nodes();
          }
          if (kind.needs(FaultKind.Need.DAMAGE) && damages(run, kinds) > 1) {
            // Next time, one role may fall on two nodes in turn, and so on more than a minority.
            roles = fault.nodes();
          }
          all.add(
              new ReplayableFault(
                  kind, fault.nodes(), roles, fault.startMs(), rounded(fault.lengthMs())));
        }
      }
    }
    return all;
  }

  private static long damages(RunResult run, List<FaultKind> kinds) {
    return run.faults().stream()
        .filter(
            fault ->
                kinds.stream()
                    .anyMatch(
                        it -> it.needs(FaultKind.Need.DAMAGE) && it.name().equals(fault.name())))
        .count();
  }

  ReplayableFault lasting(long millis) {
    return new ReplayableFault(kind, nodes, roles, startMs, rounded(millis));
  }

  long endMs() {
    return startMs + lengthMs;
  }

  /** Overlaps are kept, and the quiet times that removed faults leave are shortened. */
  static List<Step> timeline(List<ReplayableFault> faults, long warmupMs) {
    boolean overlap =
        IntStream.range(1, faults.size())
            .anyMatch(at -> faults.get(at).startMs() < faults.get(at - 1).endMs() - 200);
    List<Step> steps = new ArrayList<>();
    List<String> lastStruck = List.of();
    long lastEndMs = 0;
    long savedMs = 0;
    boolean restoring = false;
    for (ReplayableFault fault : faults) {
      long gap = fault.startMs() - lastEndMs;
      // A replica that has lost data needs all its time to get it back.
      long longest = restoring ? gap : steps.isEmpty() ? warmupMs + FIRST_MS : LONGEST_GAP_MS;
      long kept = Math.min(gap, longest);
      restoring = fault.kind().losesData();
      savedMs += gap - kept;
      // Relative steps keep their order however long each takes, but cannot overlap.
      boolean relative = !overlap && !steps.isEmpty();
      boolean again = !fault.roles().isEmpty() && fault.nodes().equals(lastStruck);
      steps.add(
          new Step(
              Duration.ofMillis(
                  Math.max(0, relative ? kept : fault.startMs() - savedMs) / 100 * 100),
              relative,
              Optional.of(fault.kind().name()),
              again ? List.of(Names.of(Step.Role.IT)) : fault.roles(),
              fault.kind().has(Trait.RUNS_ITS_COURSE)
                  ? Optional.empty()
                  : Optional.of(Duration.ofMillis(fault.lengthMs())),
              false));
      lastEndMs = Math.max(lastEndMs, fault.endMs());
      lastStruck = fault.nodes().isEmpty() ? lastStruck : fault.nodes();
    }
    return steps;
  }

  private static long rounded(long millis) {
    return Math.max(100, Math.round(millis / 100.0) * 100);
  }

  private static List<String> roles(FaultRecord fault, List<NodeTimeline> nodes) {
    List<String> leaders = inState(nodes, NodeTimeline.State.LEADER, fault.startMs());
    List<String> followers = inState(nodes, NodeTimeline.State.FOLLOWER, fault.startMs());
    Set<String> roles = new LinkedHashSet<>();
    for (String node : fault.nodes()) {
      if (leaders.contains(node)) {
        roles.add(Names.of(Step.Role.LEADER));
      } else if (followers.contains(node) && fault.nodes().containsAll(followers)) {
        roles.add(Names.of(Step.Role.FOLLOWERS));
      } else if (followers.contains(node)
          && fault.nodes().stream().filter(followers::contains).count() == 1) {
        roles.add(Names.of(Step.Role.FOLLOWER));
      } else {
        roles.add(node);
      }
    }
    return List.copyOf(roles);
  }

  private static List<String> inState(
      List<NodeTimeline> nodes, NodeTimeline.State state, long beforeMs) {
    Predicate<NodeTimeline.Span> then =
        it -> it.state() == state && it.startMs() < beforeMs && beforeMs <= it.endMs();
    return nodes.stream()
        .filter(node -> node.spans().stream().anyMatch(then))
        .map(NodeTimeline::name)
        .toList();
  }
}
