package io.mqlab.lab.fault;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Namespaces;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What faults need of this machine. A fault that cannot be had never becomes a milder one. */
public final class FaultRequirements {
  private FaultRequirements() {}

  /**
   * Whether the relay must carry the links: the kernel's rules are preferred, but add no delay,
   * read no request, and cannot reach an application.
   */
  public static boolean needsRelay(Scenario scenario, boolean inNamespaces) {
    return scenario.delaysLinks()
        || scenario.faults().needs(Need.REQUESTS)
        || (scenario.app().isPresent() && scenario.faults().any())
        || (!inNamespaces && scenario.faults().kinds().stream().anyMatch(FaultKind::onNetwork));
  }

  /** Refuses the first fault or delay that cannot be brought about here, with the reason. */
  public static void check(Scenario scenario, Broker broker, Namespaces namespaces) {
    boolean relayed = needsRelay(scenario, namespaces instanceof Namespaces.Available);
    Optional<String> obstacle =
        broker
            .relayObstacle(scenario)
            .map(why -> "mqlab's relay cannot carry " + broker.name() + ", because " + why + ".");
    if (scenario.delaysLinks() && obstacle.isPresent()) {
      throw new CannotRunException("a delay needs the relay, and " + obstacle.get());
    }
    if (scenario.faults().needs(Need.REQUESTS) && obstacle.isPresent()) {
      throw new CannotRunException("a fault on requests needs the relay, and " + obstacle.get());
    }
    for (FaultKind kind : scenario.faults().injected()) {
      Optional<String> lack =
          kind.needs().stream()
              .sorted()
              .flatMap(
                  it ->
                      (it.onNetwork() && relayed
                              ? lackInRelay(it, obstacle, namespaces)
                              : lack(it, namespaces))
                          .stream())
              .findFirst();
      if (lack.isPresent()) {
        throw new CannotRunException("the fault " + kind + " needs " + lack.get());
      }
    }
  }

  private static Optional<String> lackInRelay(
      Need need, Optional<String> obstacle, Namespaces namespaces) {
    Optional<String> why =
        need == Need.PACKET_LOSS
            ? Optional.of("mqlab's relay carries streams, and so cannot drop packets.")
            : obstacle;
    return why.map(
        it ->
            namespaces instanceof Namespaces.Unavailable none
                ? without("network", none, it + " ")
                : "the kernel to carry the links, so it cannot go with a delay or a fault on"
                    + " requests: "
                    + it);
  }

  private static String without(String kind, Namespaces.Unavailable none, String remark) {
    return "%s namespaces, and %s. %s%s Process faults work here: try --fault kill-leader,hammer-time."
        .formatted(kind, none.reason(), remark, none.remedy());
  }

  private static Optional<String> lack(Need need, Namespaces namespaces) {
    if (need == Need.POWER_CUT
        && !(Files.isWritable(Path.of("/dev/loop-control")) && namespaces.asRoot())) {
      return Optional.of(
          "root and loop devices, to keep each node's data in a disk image. A kill is no"
              + " substitute, since the page cache survives it. Run mqlab as root; a container"
              + " needs --privileged.");
    }
    if (need == Need.VOLUME && namespaces instanceof Namespaces.Unavailable none) {
      return Optional.of(without("mount", none, ""));
    }
    return switch (need) {
      case PACKET_LOSS -> program("nft", "nftables");
      case RATE_LIMIT -> program("tc", "iproute2");
      case POWER_CUT -> program("mkfs.ext4", "e2fsprogs");
      case VOLUME -> program("mount", "mount");
      case GRACEFUL_STOP ->
          Commands.hasSessions()
              ? Optional.empty()
              : Optional.of("setsid, and the env of GNU coreutils 8.31 or later.");
      case KILL,
          PAUSE,
          PARTITION,
          CLIENT_PARTITION,
          DELAY,
          REQUESTS,
          ZONES,
          DAMAGE,
          KILL_PRODUCER,
          KILL_CONSUMER,
          APP,
          MEMBERSHIP ->
          Optional.empty();
    };
  }

  private static Optional<String> program(String name, String debianPackage) {
    return Commands.find(name).isPresent()
        ? Optional.empty()
        : Optional.of("the program '" + name + "'. Install the package " + debianPackage + ".");
  }
}
