package io.mqlab.lab.fault;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.relay.AppLinks;
import java.time.Duration;
import java.util.List;

/**
 * SIGKILL at the worst moment: at a commit, while the sends are held up. Where repeats are
 * forbidden, every other kill comes just before a commit instead, while the sends go through.
 */
final class KillApp extends AppFault {
  // Long enough for a send with a short time-out to fail, and for the application to overlook that.
  private static final Duration FOR_A_SEND_TO_FAIL = Duration.ofSeconds(11);
  // The other intervals in use divide it.
  private static final Duration USUAL_COMMIT_INTERVAL = Duration.ofSeconds(5);
  private static final Duration PILING_TIME = Duration.ofSeconds(3);
  private static final Duration HEAD_START = Duration.ofMillis(80);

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
        injection.aim(FOR_A_SEND, () -> false);
        if (!held.hadEffect() && !app.takesPosts()) {
          pileUpWork(injection, app, victim);
        }
        app.links()
            .atNextCommit(
                victim.name(),
                victim.quickKill(),
                () -> awaitCommit(injection, app, victim, FOR_A_SEND_TO_FAIL));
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

  /** With no sends to hold up, it is to be in the middle of a backlog when its timer commits. */
  private static void pileUpWork(Injection injection, AppTargets app, AppInstance victim) {
    awaitCommit(injection, app, victim, FOR_A_COMMIT);
    Deadline release = injection.nemesis.clock.after(USUAL_COMMIT_INTERVAL.minus(HEAD_START));
    injection.aim(USUAL_COMMIT_INTERVAL.minus(PILING_TIME), () -> false);
    AppLinks.Hold deliveries = app.links().holdDeliveries(victim.name());
    try (deliveries) {
      injection.aim(PILING_TIME, release::passed);
    }
  }
}
