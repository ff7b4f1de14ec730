package io.mqlab.lab.fault;

import io.mqlab.api.broker.Membership;
import io.mqlab.lab.Commands;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What faults act on. Several may hold one node down, and it is revived when the last lets go. */
public final class FaultTargets {
  /** A cluster that mqlab did not start. */
  public static final FaultTargets NONE =
      new FaultTargets(List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());

  private final List<? extends Node> nodes;
  private final List<String> brokers;
  private final List<String> services;
  private final Optional<Network> network;
  private final Optional<Membership> membership;
  private final List<String> held = new ArrayList<>();

  /**
   * Gathers the parts of a started cluster.
   *
   * @param brokers those of the nodes that are not only controllers
   * @param services hosts that are never struck, though a node can be cut off from them
   */
  public FaultTargets(
      List<? extends Node> nodes,
      List<String> brokers,
      List<String> services,
      Optional<Network> network,
      Optional<Membership> membership) {
    this.nodes = nodes;
    this.brokers = brokers;
    this.services = services;
    this.network = network;
    this.membership = membership;
  }

  public List<? extends Node> nodes() {
    return nodes;
  }

  public List<String> names() {
    return nodes.stream().map(Node::name).toList();
  }

  List<String> brokers() {
    return brokers;
  }

  List<String> services() {
    return services;
  }

  /** The nodes, and then the services. */
  List<String> hosts() {
    return Commands.join(names(), services);
  }

  Network network() {
    return network.orElseThrow();
  }

  Membership membership() {
    return membership.orElseThrow();
  }

  Node node(String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findFirst().orElseThrow();
  }

  /** The nodes that no fault holds; all of them if there are none such. */
  synchronized List<String> free() {
    List<String> free = Fault.without(names(), held);
    return free.isEmpty() ? names() : free;
  }

  synchronized void hold(List<String> names) {
    held.addAll(names);
  }

  /** Side by side, since one node's start may wait for another's, or fail. */
  synchronized void release(List<String> names) {
    names.forEach(held::remove);
    Parallel.forEach(Fault.without(names, held), name -> node(name).revive());
  }
}
