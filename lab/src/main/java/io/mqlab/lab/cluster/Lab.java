package io.mqlab.lab.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.deploy.Host;
import io.mqlab.lab.host.LocalHost;
import io.mqlab.lab.host.LoopbackHost;
import io.mqlab.lab.host.Network;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The hosts of one run. */
public interface Lab extends AutoCloseable {
  static LocalLab onLoopback(List<String> names, Path scratch) {

    return new LocalLab(
        names.stream().<LocalHost>map(name -> new LoopbackHost(name, scratch)).toList(),
        Optional.empty());
  }

  List<? extends Host> hosts();

  /** Absent on loopback, where links cannot be cut. */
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

  /** Why one of the hosts can no longer be reached, if one cannot. */
  default Optional<String> lostHost() {
    return Optional.empty();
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
