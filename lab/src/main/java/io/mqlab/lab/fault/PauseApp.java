package io.mqlab.lab.fault;

import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.relay.AppLinks;
import java.util.List;

/** SIGSTOP until the broker has given the instance up. Its last send arrives only once it wakes. */
final class PauseApp extends AppFault {
  PauseApp() {
    super(
        new FaultKind(
                "pause-app", "SIGSTOP on your application, past its session time-out.", Need.APP)
            .withTraits(Trait.CHOOSES_TARGET));
  }

  @Override
  void strike(Injection injection, AppTargets app, AppInstance victim) {
    injection.aim(FOR_A_COMMIT, () -> app.takesPosts() || app.readers().isPresent());
    int readers = app.readers().orElse(0);
    AppLinks.Hold sends = hold(app, victim, Requests.Kind.SEND);
    injection.onUndo(sends::remove);
    injection.aim(FOR_A_SEND, sends::hadEffect);
    injection.onUndo(victim::revive);
    if (!victim.pause()) {
      injection.doubt(victim.name() + " could not be paused");
      return;
    }
    String paused = victim.name() + " was paused";
    injection.done(List.of(), paused);
    if (readers > 0) {
      injection.lastsUntil(
          () -> app.readers().orElse(readers) < readers,
          paused + " past its session time-out",
          paused + ", and woke before its session had timed out",
          "it made no zombie. Give a --fault-duration beyond its session time-out");
    }
  }
}
