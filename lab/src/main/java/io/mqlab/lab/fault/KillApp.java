package io.mqlab.lab.fault;

import io.mqlab.api.app.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.relay.AppLinks;
import java.time.Duration;
import java.util.List;

/**
 * SIGKILL at the worst moment: just after a commit, while the sends are held up. Where repeats are
 * forbidden, every other kill comes just before a commit instead, while the sends go through.
 */
final class KillApp extends AppFault {
  // Long enough for a send with a short time-out to fail, and for the application to overlook that.
  private static final Duration FOR_A_SEND_TO_FAIL = Duration.ofSeconds(11);

  KillApp() {
    super(
        new FaultKind("kill-app", "SIGKILL on your application, at the worst moment.", Need.APP)
            .withTraits(Trait.CHOOSES_TARGET));
  }

  @Override
  int turns(RunHooks run) {
    return run.app().filter(AppTargets::mustNotRepeat).isPresent() ? 2 : 1;
  }

  @Override
  void strike(Injection injection, AppTargets app, AppInstance victim) {
    boolean beforeCommit = app.mustNotRepeat() && injection.nemesis.begun(kind) % 2 == 1;
    long sinceMs = injection.nemesis.clock.millis();
    try (AppLinks.Hold held =
        hold(app, victim, beforeCommit ? Requests.Kind.COMMIT : Requests.Kind.SEND)) {
      if (beforeCommit) {
        injection.aim(FOR_A_COMMIT, held::hadEffect);
        injection.aim(FOR_A_SEND, () -> false);
      } else {
        awaitCommit(injection, app, victim, FOR_A_SEND_TO_FAIL);
      }
      String what = !held.hadEffect() ? "" : beforeCommit ? "commits" : "sends";
      String moment = moment(injection, app, victim, what, sinceMs);
      injection.onUndo(victim::revive);
      if (victim.kill()) {
        injection.done(List.of(), victim.name() + " was killed " + moment);
      } else {
        injection.doubt(victim.name() + " had exited by itself");
      }
      held.discard();
    }
  }
}
