package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.cluster.Node;
import java.util.List;
import java.util.function.Function;

/** SIGKILL; the undo starts the servers again on their data. */
final class Kill extends Fault {
  static final Fault NODE =
      new Kill(
          new FaultKind("kill-node", "SIGKILL on a random node.", Need.KILL)
              .withTraits(Trait.REMOVES_NODES),
          Candidates::anyNode);
  static final Fault LEADER =
      new Kill(
          new FaultKind("kill-leader", "SIGKILL on the leader.", Need.KILL)
              .withNodes(1, 3)
              .withTraits(Trait.REMOVES_NODES, Trait.TARGETS_LEADER, Trait.CHOOSES_TARGET),
          Candidates::leader);
  static final Fault RANDOM_PROCESSES =
      new Kill(
          new FaultKind("kill-random-processes", "SIGKILL on some nodes, or all.", Need.KILL)
              .withTraits(Trait.REMOVES_NODES),
          Candidates::someNodes);
  static final Fault ZONE =
      new Kill(
          new FaultKind("kill-zone", "SIGKILL on every node of a zone.", Need.KILL, Need.ZONES)
              .withNodes(2, 3)
              .withTraits(Trait.REMOVES_NODES),
          Candidates::anyReplica);

  private Kill(FaultKind kind, Function<Candidates, List<String>> victims) {
    super(kind, victims);
  }

  @Override
  void inject(Injection injection) {
    AppFault.withSendInFlight(injection, () -> injection.takeDown(Node::kill, "killed"));
  }
}
