package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.cluster.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stops servers with SIGTERM and starts them again. */
final class Restart extends Fault {
  static final Fault NODE =
      new Restart(
          new FaultKind("restart", "A random node is stopped and started.", Need.GRACEFUL_STOP)
              .withTraits(Trait.RUNS_ITS_COURSE),
          Candidates::anyNode,
          /* rolling= */ false);
  static final Fault ROLLING =
      new Restart(
          new FaultKind("rolling-restart", "Every node is restarted in turn.", Need.GRACEFUL_STOP)
              .withNodes(1, 3)
              .withTraits(Trait.RUNS_ITS_COURSE, Trait.UPGRADES),
          Candidates::allNodes,
          /* rolling= */ true);

  /** One at a time, each when the cluster is whole; otherwise all together. */
  private final boolean rolling;

  private Restart(FaultKind kind, Function<Candidates, List<String>> victims, boolean rolling) {
    super(kind, victims);
    this.rolling = rolling;
  }

  @Override
  void inject(Injection injection) {
    List<String> nodes = injection.nodes;
    List<String> restarted = new ArrayList<>();
    List<String> killed = new ArrayList<>();
    for (List<String> turn : rolling ? nodes.stream().map(List::of).toList() : List.of(nodes)) {
      if (rolling && !injection.nemesis.awaitWhole()) {
        injection.doubt("the cluster was not whole when it was the turn of " + turn.get(0));
        return;
      }
      List<String> stopped;
      try {
        stopped = injection.hold(turn, node -> stop(node, injection, killed), "stopped gracefully");
        describe(injection, restarted, stopped, killed);
      } finally {
        injection.nemesis.release(turn);
      }
      restarted.addAll(stopped);
      describe(injection, restarted, List.of(), killed);
      if (!stopped.equals(turn)) {
        return;
      }
    }
  }

  private boolean stop(Node node, Injection injection, List<String> killed) {
    boolean ran = node.state() == Node.State.RUNNING;
    boolean stopped = node.stop(injection.nemesis.changeDeadline()::passed);
    if (ran && !stopped) {
      killed.add(node.name());
    }
    if (upgrades(injection)) {
      node.upgrade();
    }
    return stopped;
  }

  private boolean upgrades(Injection injection) {
    return kind.has(Trait.UPGRADES) && injection.nemesis.plan.upgrade().isPresent();
  }

  private void describe(
      Injection injection, List<String> restarted, List<String> down, List<String> killed) {
    List<String> parts = new ArrayList<>();
    if (!restarted.isEmpty()) {
      parts.add(
          "%s restarted%s"
                  .formatted(were(restarted), rolling && restarted.size() > 1 ? " in turn" : "")
              + (upgrades(injection) ? ", on the new release" : ""));
    }
    if (!down.isEmpty()) {
      parts.add(were(down) + " stopped");
    }
    if (!killed.isEmpty()) {
      parts.add(were(killed) + " killed for not stopping");
    }
    if (!parts.isEmpty()) {
      injection.done(
          Stream.of(restarted, down, killed).flatMap(List::stream).sorted().toList(),
          String.join(", and ", parts));
    }
  }
}
