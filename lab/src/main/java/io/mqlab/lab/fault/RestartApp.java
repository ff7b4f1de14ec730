package io.mqlab.lab.fault;

import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.relay.AppLinks;
import java.util.List;

/** SIGTERM, as in a deployment, while the sends are slow. It is started again once it has ended. */
final class RestartApp extends AppFault {
  RestartApp() {
    super(
        new FaultKind("restart-app", "SIGTERM on your application, as in a deployment.", Need.APP)
            .withTraits(Trait.CHOOSES_TARGET, Trait.RUNS_ITS_COURSE));
  }

  @Override
  void strike(Injection injection, AppTargets app, AppInstance victim) {
    long sinceMs = injection.nemesis.clock.millis();
    String moment;
    injection.onUndo(victim::revive);
    try (AppLinks.Hold sends = hold(app, victim, Requests.Kind.SEND)) {
      injection.aim(FOR_A_SEND, () -> false);
      awaitCommit(injection, app, victim, FOR_A_COMMIT.minus(FOR_A_SEND));
      moment = moment(injection, app, victim, sends.hadEffect() ? "sends" : "", sinceMs);
      if (!victim.askToStop()) {
        injection.doubt(victim.name() + " had exited by itself");
        return;
      }
      // What it has written by then still arrives, as it would from a machine that stays up.
      injection.aim(FOR_A_SEND, () -> victim.processes().isEmpty());
    }
    boolean ended =
        victim.awaitStop(injection.nemesis.clock.after(app.grace()), injection.nemesis.run::over);
    injection.done(
        List.of(),
        "%s got SIGTERM %s%s"
            .formatted(victim.name(), moment, ended ? "" : ", did not stop, and was killed"));
  }
}
