package io.mqlab.lab.fault;

import io.mqlab.api.broker.Membership;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Network;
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
    Optional<Network> network,
    Optional<Membership> membership) {
  /** A cluster that mqlab did not start. */
  public static final FaultTargets NONE =
      new FaultTargets(List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());

  public List<String> names() {
    return nodes.stream().map(Node::name).toList();
  }

  /** The nodes, and then the services. */
  List<String> hosts() {
    return Commands.join(names(), services);
  }

  Node node(String name) {
    return nodes.get(names().indexOf(name));
  }
}
