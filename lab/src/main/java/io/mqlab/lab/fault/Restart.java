package io.mqlab.lab.fault;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.cluster.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stops servers with SIGTERM and starts them again. */
final class Restart extends Fault {
  static final Fault NODE =
      new Restart(
          new FaultKind("restart", "A random node is stopped and started.", Need.GRACEFUL_STOP)
              .withTraits(Trait.RUNS_ITS_COURSE),
          Candidates::anyNode,
          /* rolling= */ false);
  static final Fault ROLLING =
      new Restart(
          new FaultKind("rolling-restart", "Every node is restarted in turn.", Need.GRACEFUL_STOP)
              .withNodes(1, 3)
              .withTraits(Trait.RUNS_ITS_COURSE, Trait.UPGRADES),
          Candidates::allNodes,
          /* rolling= */ true);

  /** One at a time, each when the cluster is whole; otherwise all together. */
  private final boolean rolling;

  private Restart(FaultKind kind, Function<Candidates, List<String>> victims, boolean rolling) {
    super(kind, victims);
    this.rolling = rolling;
  }

  @Override
  void inject(Injection injection) {
    Nemesis nemesis = injection.nemesis;
    Servers servers = injection.targets.servers();
    if (!kind.has(Trait.UPGRADES) || nemesis.plan.upgrade().isEmpty()) {
      new Round(injection, "", "", node -> {}).play();
      return;
    }
    String from =
        nemesis.upgraded.containsAll(injection.nodes)
            ? ", on "
            : ", from " + servers.release(false) + " to ";
    if (!new Round(injection, "", from + servers.release(true), moving(nemesis, true)).play()) {
      return;
    }
    String upgraded = injection.description();
    switch (nemesis.plan.afterUpgrade()) {
      case FINALIZE -> {
        List<String> behind = without(injection.targets.names(), List.copyOf(nemesis.upgraded));
        if (behind.isEmpty()) {
          finalizeUpgrade(injection);
        } else {
          injection.done(
              injection.affected(),
              upgraded + "; " + were(behind) + " not, so that was not finalized");
        }
      }
      case ROLLBACK -> {
        String back = ", back to " + servers.release(false);
        new Round(injection, upgraded + "; then ", back, moving(nemesis, false)).play();
      }
      case NONE -> injection.done(injection.affected(), upgraded + "; that was not finalized");
    }
  }

  private static Consumer<Node> moving(Nemesis nemesis, boolean upgraded) {
    return node -> {
      node.useRelease(upgraded);
      if (upgraded) {
        nemesis.upgraded.add(node.name());
      } else {
        nemesis.upgraded.remove(node.name());
      }
    };
  }

  private static void finalizeUpgrade(Injection injection) {
    if (!injection.nemesis.awaitWhole()) {
      injection.doubt("the cluster was not whole enough to finalize the upgrade");
      return;
    }
    try {
      String changes =
          injection
              .targets
              .servers()
              .finalizeUpgrade(injection.nemesis.changeDeadline())
              .map("that was finalized: "::concat)
              .orElse("there was nothing to finalize");
      injection.done(injection.affected(), injection.description() + "; " + changes);
    } catch (CannotRunException e) {
      injection.doubt("the upgrade could not be finalized: " + e.getMessage());
    }
  }

  /** One restart of each of the fault's nodes. */
  private final class Round {
    private final Injection injection;
    private final String before;
    private final String release;
    private final Consumer<Node> whileDown;
    private final List<String> restarted = new ArrayList<>();
    private final List<String> killed = new ArrayList<>();

    /** Its description follows {@code before}, and {@code release} is said of the restarted. */
    Round(Injection injection, String before, String release, Consumer<Node> whileDown) {
      this.injection = injection;
      this.before = before;
      this.release = release;
      this.whileDown = whileDown;
    }

    /** Says whether every node had its turn. */
    boolean play() {
      List<String> nodes = injection.nodes;
      for (List<String> turn : rolling ? nodes.stream().map(List::of).toList() : List.of(nodes)) {
        if (rolling && !injection.nemesis.awaitWhole()) {
          injection.doubt("the cluster was not whole when it was the turn of " + turn.get(0));
          return false;
        }
        List<String> stopped;
        try {
          stopped = injection.hold(turn, this::stop, "stopped gracefully");
          describe(stopped);
        } finally {
          injection.nemesis.release(turn);
        }
        restarted.addAll(stopped);
        describe(List.of());
        if (!stopped.equals(turn)) {
          return false;
        }
      }
      return true;
    }

    private boolean stop(Node node) {
      boolean ran = node.state() == Node.State.RUNNING;
      boolean stopped = node.stop(injection.nemesis.changeDeadline()::passed);
      if (ran && !stopped) {
        killed.add(node.name());
      }
      whileDown.accept(node);
      return stopped;
    }

    private void describe(List<String> down) {
      List<String> parts = new ArrayList<>();
      if (!restarted.isEmpty()) {
        String inTurn = rolling && restarted.size() > 1 ? " in turn" : "";
        parts.add(were(restarted) + " restarted" + inTurn + release);
      }
      if (!down.isEmpty()) {
        parts.add(were(down) + " stopped");
      }
      if (!killed.isEmpty()) {
        parts.add(were(killed) + " killed for not stopping");
      }
      if (!parts.isEmpty()) {
        injection.done(
            Stream.of(restarted, down, killed).flatMap(List::stream).sorted().toList(),
            before + String.join(", and ", parts));
      }
    }
  }
}
