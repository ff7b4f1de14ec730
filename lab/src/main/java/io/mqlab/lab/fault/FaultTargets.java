package io.mqlab.lab.fault;

import io.mqlab.api.broker.Membership;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.relay.RelayNetwork;
import io.mqlab.lab.relay.RequestFaults;
import java.util.List;
import java.util.Optional;

/**
 * What faults act on.
 *
 * @param brokers those of the nodes that are not only controllers
 * @param services hosts that are never struck, though a node can be cut off from them
 */
public record FaultTargets(
    List<? extends Node> nodes,
    List<String> brokers,
    List<String> services,
    Zones zones,
    Optional<Network> network,
    Optional<Membership> membership,
    Servers servers) {
  /** A cluster that mqlab did not start. */
  public static final FaultTargets NONE =
      new FaultTargets(
          List.of(),
          List.of(),
          List.of(),
          Zones.NONE,
          Optional.empty(),
          Optional.empty(),
          Servers.UNKNOWN);

  public List<String> names() {
    return nodes.stream().map(Node::name).toList();
  }

  /** The nodes, and then the services. */
  List<String> hosts() {
    return Commands.join(names(), services);
  }

  /** The nodes of a zone, or the node of that name. */
  List<String> called(String name) {
    return zones.names().contains(name)
        ? names().stream().filter(it -> zones.of(it).equals(Optional.of(name))).toList()
        : List.of(name);
  }

  /** All the nodes of the zones in which these are. */
  List<String> zonesOf(List<String> some) {
    return some.stream()
        .flatMap(it -> zones.of(it).stream())
        .distinct()
        .flatMap(it -> called(it).stream())
        .toList();
  }

  /** The services that share a zone with any of these nodes. */
  List<String> servicesBeside(List<String> some) {
    return services.stream()
        .filter(it -> some.stream().map(zones::of).anyMatch(zones.of(it)::equals))
        .toList();
  }

  /** Empty unless the relay carries the links, and reads the clients' requests. */
  Optional<RequestFaults> requestFaults() {
    return network.flatMap(
        it -> it instanceof RelayNetwork relay ? relay.requestFaults() : Optional.empty());
  }

  Node node(String name) {
    return nodes.get(names().indexOf(name));
  }
}
