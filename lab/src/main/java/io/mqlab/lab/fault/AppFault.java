package io.mqlab.lab.fault;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.relay.AppLinks;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** A fault on one instance of the user's application, which strikes while work is in flight. */
abstract class AppFault extends Fault {
  static final Duration FOR_A_SEND = Duration.ofSeconds(1);
  private static final Duration FOR_RESULTS = Duration.ofMillis(700);

  /** Clients that commit by a timer mostly do so every 5 s. */
  static final Duration FOR_A_COMMIT = Duration.ofSeconds(6);

  AppFault(FaultKind kind) {
    super(kind, all -> all.anyOf(atWork(all.run().app().orElseThrow())));
  }

  /** Brings it about on an instance that is running. */
  abstract void strike(Injection injection, AppTargets app, AppInstance victim);

  @Override
  final void inject(Injection injection) {
    AppTargets app = injection.nemesis.run.app().orElseThrow();
    AppInstance victim =
        app.instances().stream()
            .filter(it -> injection.victims.contains(it.name()))
            .findFirst()
            .orElseThrow();
    if (app.outOfReach()) {
      injection.doubt(
          "the process that calls the cluster is not one of the command's own, as with a"
              + " container or a service, so a signal would miss it");
      return;
    }
    // One that has just exited is about to be started again.
    if (injection.aim(FOR_A_COMMIT, () -> victim.state() == Node.State.RUNNING)) {
      injection.begin(List.of());
      strike(injection, app, victim);
    } else {
      injection.doubt(victim.name() + " was not running");
    }
  }

  /**
   * Does something to nodes while the application, if there is one, has a send on its way there,
   * and results that wait to be read.
   */
  static void withSendInFlight(Injection injection, Runnable act) {
    AppTargets app = injection.nemesis.run.app().orElse(null);
    if (app == null) {
      act.run();
      return;
    }
    List<String> all = app.instances().stream().map(AppInstance::name).toList();
    app.withResultsWaiting(
        () -> {
          injection.aim(FOR_RESULTS, () -> false);
          try (AppLinks.Hold sends =
              app.links().hold(all, injection.nodes::contains, Requests.Kind.SEND)) {
            injection.aim(FOR_A_SEND, sends::hadEffect);
            act.run();
          }
        });
  }

  static AppLinks.Hold hold(AppTargets app, AppInstance victim, Requests.Kind kind) {
    return app.links().hold(List.of(victim.name()), node -> true, kind);
  }

  /** Returns just after its next commit. */
  static void awaitCommit(Injection injection, AppTargets app, AppInstance victim, Duration most) {
    OptionalLong before = app.links().lastCommitNanos(victim.name());
    injection.aim(most, () -> !app.links().lastCommitNanos(victim.name()).equals(before));
  }

  /** "at 8.9 s, 10 ms after its last commit, with its sends held up since 7.0 s", for now. */
  static String moment(
      Injection injection, AppTargets app, AppInstance victim, String held, long heldSinceMs) {
    OptionalLong commit = app.links().lastCommitNanos(victim.name());
    String answer = app.takesPosts() ? "answer" : "commit";
    return "at "
        + Words.seconds(injection.nemesis.clock.millis())
        + (commit.isEmpty()
            ? ""
            : ", %s after its last %s"
                .formatted(
                    Words.length((Clock.SYSTEM.nanos() - commit.getAsLong()) / 1_000_000), answer))
        + (held.isEmpty()
            ? ""
            : ", with its %s held up since %s".formatted(held, Words.seconds(heldSinceMs)));
  }

  private static List<String> atWork(AppTargets app) {
    long lately = Clock.SYSTEM.nanos() - FOR_A_COMMIT.toNanos();
    List<AppInstance> running =
        app.instances().stream().filter(it -> it.state() == Node.State.RUNNING).toList();
    List<AppInstance> busy =
        running.stream().filter(it -> app.links().workedSince(it.name(), lately)).toList();
    return (!busy.isEmpty() ? busy : !running.isEmpty() ? running : app.instances())
        .stream().map(AppInstance::name).toList();
  }
}
