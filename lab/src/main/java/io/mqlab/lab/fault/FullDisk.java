package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.lab.cluster.Node;
import java.util.List;

/** The undo frees the space and starts the servers again, as an operator would. */
final class FullDisk extends Fault {
  FullDisk() {
    super(
        new FaultKind("disk-full", "A replica's disk has no room.", Need.VOLUME),
        Candidates::anyReplica);
  }

  @Override
  void inject(Injection injection) {
    injection.onUndo(() -> injection.nodes.forEach(it -> injection.targets.node(it).freeDisk()));
    List<String> full = injection.takeDown(Node::fillDisk, "given a full disk");
    if (!full.isEmpty()) {
      injection.done(full, Words.list(full) + " had a full disk");
    }
  }
}
