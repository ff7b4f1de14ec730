package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.cluster.Node;

/** SIGSTOP; the undo is SIGCONT. */
final class Pause extends Fault {
  Pause() {
    super(
        new FaultKind("hammer-time", "SIGSTOP on a random node, then SIGCONT.", Need.PAUSE)
            .withTraits(Trait.REMOVES_NODES),
        Candidates::anyNode);
  }

  @Override
  void inject(Injection injection) {
    injection.takeDown(Node::pause, "paused");
  }
}
