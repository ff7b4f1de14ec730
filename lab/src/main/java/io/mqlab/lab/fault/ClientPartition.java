package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.lab.host.Network;

/** Clients' packets reach a node, and none of its own reach them. */
final class ClientPartition extends Fault {
  ClientPartition() {
    super(
        new FaultKind(
            "partition-clients",
            "No answer from the leader reaches the clients.",
            Need.CLIENT_PARTITION),
        all -> all.leader().isEmpty() ? all.anyReplica() : all.leader());
  }

  @Override
  void inject(Injection injection) {
    injection.impair(
        Network::dropAnswers,
        "no answer from " + Words.list(injection.nodes) + " reached the clients");
  }
}
