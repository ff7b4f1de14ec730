package io.mqlab.lab.fault;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.FaultKind;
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
      lack(kind, namespaces)
          .ifPresent(
              lack -> {
                throw new CannotRunException("the fault " + kind + " needs " + lack);
              });
    }
  }

  private static Optional<String> lack(FaultKind kind, Namespaces namespaces) {
    boolean power = kind.means() == FaultKind.Means.POWER;
    boolean network = kind.means() == FaultKind.Means.NETWORK;
    if (power && !(Files.isWritable(Path.of("/dev/loop-control")) && namespaces.asRoot())) {
      return Optional.of(
          "root and loop devices, to keep each node's data in a disk image. A kill is no"
              + " substitute, since the page cache survives it. Run mqlab as root; a container"
              + " needs --privileged.");
    }
    if ((network || kind.means() == FaultKind.Means.DISK)
        && namespaces instanceof Namespaces.Unavailable none) {
      return Optional.of(
          (network ? "network" : "mount")
              + " namespaces, and "
              + none.reason()
              + ". "
              + none.remedy()
              + " Process faults work here: try --fault kill-leader,hammer-time.");
    }
    return switch (kind) {
      case PACKET_LOSS -> program("nft", "nftables");
      case SLOW_LINK -> program("tc", "iproute2");
      case CRASH_RANDOM_NODES, CRASH_ALL_NODES -> program("mkfs.ext4", "e2fsprogs");
      case DISK_FULL -> program("mount", "mount");
      case RESTART, ROLLING_RESTART ->
          Commands.find("setsid").isPresent()
                  && Commands.run(Commands.inOwnSession(List.of("true"), NodePlan.StopSignal.TERM))
                      .succeeded()
              ? Optional.empty()
              : Optional.of("setsid, and the env of GNU coreutils 8.31 or later.");
      default -> Optional.empty();
    };
  }

  private static Optional<String> program(String name, String debianPackage) {
    return Commands.find(name).isPresent()
        ? Optional.empty()
        : Optional.of("the program '" + name + "'. Install the package " + debianPackage + ".");
  }
}
