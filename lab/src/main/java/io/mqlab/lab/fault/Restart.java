package io.mqlab.lab.fault;

import io.mqlab.lab.cluster.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stops servers with SIGTERM and starts them again.
 *
 * @param rolling one at a time, each when the cluster is whole; otherwise all together
 * @param upgrade whether they come back on the release that the run upgrades to
 */
record Restart(List<String> struck, boolean rolling, boolean upgrade) implements Fault {
  @Override
  public Optional<String> inject(RunHooks hooks, FaultActions actions) {
    List<String> restarted = new ArrayList<>();
    List<String> killed = new ArrayList<>();
    for (List<String> turn : rolling ? struck.stream().map(List::of).toList() : List.of(struck)) {
      if (rolling && !hooks.awaitWhole()) {
        return Optional.of("the cluster was not whole when it was the turn of " + turn.get(0));
      }
      List<String> stopped;
      try {
        stopped = hooks.targets().strike(turn, actions, node -> stop(node, hooks, killed));
        note(actions, restarted, stopped, killed);
      } finally {
        hooks.targets().release(turn);
      }
      restarted.addAll(stopped);
      note(actions, restarted, List.of(), killed);
      if (!stopped.equals(turn)) {
        return Fault.missed(turn, stopped, "stopped gracefully");
      }
    }
    return Optional.empty();
  }

  @Override
  public Optional<String> undo(RunHooks hooks) {
    return Optional.empty();
  }

  private boolean stop(Node node, RunHooks hooks, List<String> killed) {
    boolean ran = node.life() == Node.Life.RUNNING;
    boolean stopped = node.stop(hooks.patience()::passed);
    if (ran && !stopped) {
      killed.add(node.name());
    }
    if (upgrade) {
      node.upgrade();
    }
    return stopped;
  }

  private void note(
      FaultActions actions, List<String> restarted, List<String> down, List<String> killed) {
    List<String> parts = new ArrayList<>();
    if (!restarted.isEmpty()) {
      parts.add(
          Fault.were(restarted)
              + " restarted"
              + (rolling && restarted.size() > 1 ? " in turn" : "")
              + (upgrade ? ", on the new release" : ""));
    }
    if (!down.isEmpty()) {
      parts.add(Fault.were(down) + " stopped");
    }
    if (!killed.isEmpty()) {
      parts.add(Fault.were(killed) + " killed for not stopping");
    }
    if (!parts.isEmpty()) {
      actions.done(
          Stream.of(restarted, down, killed).flatMap(List::stream).sorted().toList(),
          String.join(", and ", parts));
    }
  }
}
