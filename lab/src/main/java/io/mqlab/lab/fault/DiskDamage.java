package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.cluster.Damage;
import io.mqlab.lab.cluster.Node;
import java.util.ArrayList;
import java.util.List;

/** Kills servers and damages their data; the undo starts them again. */
final class DiskDamage extends Fault {
  static final Fault WIPE =
      new DiskDamage("wipe-disk", "A replica is killed, and returns empty.", Damage.WIPE);
  static final Fault TRUNCATE =
      new DiskDamage(
          "truncate-file", "A replica is killed, and a file loses its end.", Damage.TRUNCATE);
  static final Fault CORRUPT =
      new DiskDamage(
          "corrupt-file", "A replica is killed, and bits of a file are flipped.", Damage.CORRUPT);

  private final Damage damage;

  private DiskDamage(String name, String help, Damage damage) {
    super(
        new FaultKind(name, help, Need.KILL, Need.DAMAGE)
            .withNodes(1, 3)
            .withTraits(Trait.REMOVES_NODES),
        Candidates::oneOfAMinority);
    this.damage = damage;
  }

  @Override
  void inject(Injection injection) {
    Nemesis nemesis = injection.nemesis;
    nemesis.damaged.addAll(injection.nodes);
    List<String> damaged = new ArrayList<>();
    List<String> story = new ArrayList<>();
    for (String name :
        injection.takeDown(node -> node.kill() || node.state() == Node.State.KILLED, "killed")) {
      injection
          .targets
          .node(name)
          .damage(damage, nemesis.random.nextLong())
          .ifPresentOrElse(
              harm -> {
                damaged.add(name);
                story.add(name + " was killed, and " + harm);
                injection.done(damaged, String.join("; ", story));
              },
              () -> injection.doubt(name + " had no messages on its disk to damage"));
    }
    // To stop is a right answer to a damaged file. An operator would then replace the disk.
    List<String> unreplaced = new ArrayList<>(damage == Damage.WIPE ? List.of() : damaged);
    injection.whileRecovering(
        () -> {
          for (String name : List.copyOf(unreplaced)) {
            Node node = injection.targets.node(name);
            if (node.state() == Node.State.CRASHED) {
              unreplaced.remove(name);
              nemesis.hold(List.of(name));
              node.replaceDisk();
              nemesis.release(List.of(name));
              story.add(name + " refused to run on that disk, and was given an empty one");
              injection.done(damaged, String.join("; ", story));
              nemesis.run.announce(kind + ": " + story.get(story.size() - 1));
            }
          }
        });
  }
}
