package io.mqlab.lab.fault;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Namespaces;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What faults need of this machine. A fault that cannot be had never becomes a milder one. */
public final class FaultRequirements {
  private FaultRequirements() {}

  /** Refuses the first fault that cannot be brought about here, with the reason. */
  public static void check(FaultPlan plan, Namespaces namespaces) {
    for (FaultKind kind : plan.injected()) {
      Optional<String> lack =
          kind.needs().stream().sorted().flatMap(it -> lack(it, namespaces).stream()).findFirst();
      if (lack.isPresent()) {
        throw new CannotRunException("the fault " + kind + " needs " + lack.get());
      }
    }
  }

  private static Optional<String> lack(Need need, Namespaces namespaces) {
    if (need == Need.POWER_CUT
        && !(Files.isWritable(Path.of("/dev/loop-control")) && namespaces.asRoot())) {
      return Optional.of(
          "root and loop devices, to keep each node's data in a disk image. A kill is no"
              + " substitute, since the page cache survives it. Run mqlab as root; a container"
              + " needs --privileged.");
    }
    if ((need.onNetwork() || need == Need.VOLUME)
        && namespaces instanceof Namespaces.Unavailable none) {
      return Optional.of(
          "%s namespaces, and %s. %s Process faults work here: try --fault kill-leader,hammer-time."
              .formatted(need.onNetwork() ? "network" : "mount", none.reason(), none.remedy()));
    }
    return switch (need) {
      case PACKET_LOSS -> program("nft", "nftables");
      case RATE_LIMIT -> program("tc", "iproute2");
      case POWER_CUT -> program("mkfs.ext4", "e2fsprogs");
      case VOLUME -> program("mount", "mount");
      case GRACEFUL_STOP ->
          Commands.find("setsid").isPresent()
                  && Commands.run(Commands.inOwnSession(List.of("true"), NodePlan.StopSignal.TERM))
                      .succeeded()
              ? Optional.empty()
              : Optional.of("setsid, and the env of GNU coreutils 8.31 or later.");
      case KILL, PAUSE, PARTITION, CLIENT_PARTITION, KILL_PRODUCER, KILL_CONSUMER, MEMBERSHIP ->
          Optional.empty();
    };
  }

  private static Optional<String> program(String name, String debianPackage) {
    return Commands.find(name).isPresent()
        ? Optional.empty()
        : Optional.of("the program '" + name + "'. Install the package " + debianPackage + ".");
  }
}
