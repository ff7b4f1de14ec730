package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.cluster.Node;
import java.util.List;
import java.util.function.Function;

/** A kill that also drops what was not synced. */
final class PowerCut extends Fault {
  static final Fault RANDOM_NODES =
      new PowerCut(
          new FaultKind("crash-random-nodes", "A power cut of some nodes.", Need.POWER_CUT)
              .withTraits(Trait.REMOVES_NODES),
          Candidates::someNodes);
  static final Fault ALL_NODES =
      new PowerCut(
          new FaultKind("crash-all-nodes", "A power cut of every node.", Need.POWER_CUT)
              .withTraits(Trait.REMOVES_NODES, Trait.CHOOSES_TARGET),
          Candidates::allNodes);

  private PowerCut(FaultKind kind, Function<Candidates, List<String>> victims) {
    super(kind, victims);
  }

  @Override
  void inject(Injection injection) {
    // A server that another fault has killed still has a page cache to lose.
    List<String> dead =
        injection.takeDown(node -> node.kill() || node.state() == Node.State.KILLED, "killed");
    // Side by side, or the kernel would have time to write out the last one's data.
    Parallel.forEach(injection.nodes, name -> injection.targets.node(name).loseUnsyncedWrites());
    if (!dead.isEmpty()) {
      injection.done(dead, Words.list(dead) + " lost power");
    }
  }
}
