package io.mqlab.lab.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.deploy.Host;
import io.mqlab.lab.host.Network;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The hosts of one run. */
public interface Lab extends AutoCloseable {
  List<? extends Host> hosts();

  /** Absent on plain loopback, where links cannot be cut. */
  Optional<Network> network();

  /** The server that follows this plan, on the host of its name. It is not yet started. */
  Server server(ServerPlan plan, Path log, Clock clock);

  /** A real cluster's configuration reached its disks long before any fault. */
  void syncVolumes();

  /** A folder on the disk that holds the nodes' data, if that is one of this machine's. */
  Optional<Path> dataFolder();

  /** The latest gauges of other machines, and of the servers on them. */
  default Map<String, Double> readings() {
    return Map.of();
  }

  /** Why the run cannot go on here, as when a host is lost. */
  default Optional<String> failure() {
    return Optional.empty();
  }

  /** Whether mqlab's relay carries the traffic. */
  default boolean relayed() {
    return false;
  }

  /** Where the nodes are, to end a sentence: "on loopback". */
  String place();

  /** Facts for the report. */
  Map<String, String> environment();

  /**
   * Lets go of the hosts. A second call does nothing.
   *
   * @throws CannotRunException naming what is left behind
   */
  @Override
  void close();
}
