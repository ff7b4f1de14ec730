package io.mqlab.lab.fault;

import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.relay.AppLinks;
import java.util.List;

/** An instance is cut off from the whole cluster, with a send on its way. */
final class PartitionApp extends AppFault {
  PartitionApp() {
    super(
        new FaultKind(
                "partition-app",
                "Your application is cut off from the cluster.",
                Need.APP,
                Need.PARTITION)
            .withTraits(Trait.CHOOSES_TARGET));
  }

  @Override
  void strike(Injection injection, AppTargets app, AppInstance victim) {
    try (AppLinks.Hold sends = hold(app, victim, Requests.Kind.SEND)) {
      injection.aim(FOR_A_SEND, sends::hadEffect);
      Network.Rule cut = app.links().cutOff(victim.name());
      injection.onUndo(
          () -> {
            if (!cut.end()) {
              injection.doubt("it held up no traffic of " + victim.name());
            }
          });
    }
    injection.done(List.of(), victim.name() + " was cut off from the cluster");
  }
}
