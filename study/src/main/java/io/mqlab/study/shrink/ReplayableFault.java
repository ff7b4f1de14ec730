package io.mqlab.study.shrink;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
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

  static List<ReplayableFault> of(RunResult run) {
    return run.faults().stream()
        .filter(fault -> fault.lengthMs() > 0)
        .map(
            fault -> {
              FaultKind kind = Names.parse(FaultKind.class, "fault", fault.name());
              return new ReplayableFault(
                  kind,
                  fault.nodes(),
                  kind.takesNodes() ? roles(fault, run.nodes()) : List.of(),
                  fault.startMs(),
                  rounded(fault.lengthMs()));
            })
        .filter(replayableFault -> replayableFault.kind().means() != FaultKind.Means.USER)
        .toList();
  }

  ReplayableFault lasting(long millis) {
    return new ReplayableFault(kind, nodes, roles, startMs, rounded(millis));
  }

  long endMs() {
    return startMs + lengthMs;
  }

  /** Overlaps are kept, and the quiet times that removed faults leave are shortened. */
  static List<Step> timeline(List<ReplayableFault> strikes, long warmupMs) {
    boolean overlap =
        IntStream.range(1, strikes.size())
            .anyMatch(at -> strikes.get(at).startMs() < strikes.get(at - 1).endMs() - 200);
    List<Step> steps = new ArrayList<>();
    List<String> lastStruck = List.of();
    long lastEndMs = 0;
    long savedMs = 0;
    for (ReplayableFault replayableFault : strikes) {
      long gap = replayableFault.startMs() - lastEndMs;
      long kept = Math.min(gap, steps.isEmpty() ? warmupMs + FIRST_MS : LONGEST_GAP_MS);
      savedMs += gap - kept;
      // Relative steps keep their order however long each takes, but cannot overlap.
      boolean relative = !overlap && !steps.isEmpty();
      boolean again =
          !replayableFault.roles().isEmpty() && replayableFault.nodes().equals(lastStruck);
      steps.add(
          new Step(
              Duration.ofMillis(
                  Math.max(0, relative ? kept : replayableFault.startMs() - savedMs) / 100 * 100),
              relative,
              Optional.of(replayableFault.kind()),
              again ? List.of(Names.of(Step.Role.IT)) : replayableFault.roles(),
              replayableFault.kind().runsItsCourse()
                  ? Optional.empty()
                  : Optional.of(Duration.ofMillis(replayableFault.lengthMs())),
              false));
      lastEndMs = Math.max(lastEndMs, replayableFault.endMs());
      lastStruck = replayableFault.nodes().isEmpty() ? lastStruck : replayableFault.nodes();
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
    return nodes.stream()
        .filter(
            node ->
                node.spans().stream()
                    .anyMatch(
                        it ->
                            it.state() == state
                                && it.startMs() < beforeMs
                                && beforeMs <= it.endMs()))
        .map(NodeTimeline::name)
        .toList();
  }
}
