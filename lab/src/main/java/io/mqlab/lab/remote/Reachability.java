package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.agent.PortProbes;
import io.mqlab.lab.ssh.HostProblems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Learns how the hosts and the clients reach each other, and notes where they cannot. */
final class Reachability {
  private final HostRequirements requirements;
  private final List<AgentConnection> remotes;
  private final HostProblems problems;
  private final Map<AgentConnection, Set<String>> addresses = new HashMap<>();
  private final Map<AgentConnection, String> clients = new ConcurrentHashMap<>();

  private Reachability(
      HostRequirements requirements, List<AgentConnection> remotes, HostProblems problems) {
    this.requirements = requirements;
    this.remotes = remotes;
    this.problems = problems;
    remotes.forEach(remote -> addresses.put(remote, ConcurrentHashMap.newKeySet()));
  }

  static RemoteNetwork discover(
      HostRequirements requirements, List<AgentConnection> remotes, HostProblems problems) {
    Reachability found = new Reachability(requirements, remotes, problems);
    found.listAddresses();
    if (requirements.scenario().startsCluster()) {
      found.probe();
    } else {
      found.forEach(remote -> found.clients.put(remote, ownAddressTowards(remote.host.address())));
    }
    return found.network();
  }

  /** One that several hosts have, such as that of Docker's bridge, tells none of them apart. */
  private void listAddresses() {
    Map<AgentConnection, List<String>> all = new HashMap<>();
    remotes.forEach(remote -> all.put(remote, remote.agent.identify().addresses()));
    all.forEach(
        (remote, own) -> {
          own.stream()
              .filter(it -> all.values().stream().filter(any -> any.contains(it)).count() == 1)
              .forEach(of(remote)::add);
          of(remote).add(remote.host.address());
        });
  }

  private void probe() {
    forEach(
        remote ->
            remote.agent.listen(remote.host.address(), requirements.portsOf(remote.host.node())));
    forEach(
        to -> {
          String address = to.host.address();
          Set<Integer> ports = requirements.portsOf(to.host.node());
          check("this machine", to, PortProbes.reach(address, ports))
              .forEach(seenAs -> clients.put(to, seenAs));
          Parallel.forEach(
              remotes.stream().filter(from -> from != to).toList(),
              from ->
                  of(from).addAll(check(from.host.name(), to, from.agent.reach(address, ports))));
        });
    forEach(remote -> remote.agent.listen(remote.host.address(), Set.of()));
  }

  private Collection<String> check(String from, AgentConnection to, Map<Integer, String> answers) {
    List<String> silent =
        requirements.portsOf(to.host.node()).stream()
            .filter(port -> !answers.containsKey(port))
            .map(String::valueOf)
            .toList();
    if (!silent.isEmpty()) {
      problems.add(
          to.host.ssh().host(),
          ("%s cannot reach it at %s on port %s. Open the firewall, or give another address:"
                  + " %s=ADDRESS.")
              .formatted(from, to.host.address(), Words.some(silent), to.host.name()));
    }
    return answers.values();
  }

  /** Runs a step for each host, and goes no further if it failed for any. */
  private void forEach(Consumer<AgentConnection> step) {
    Parallel.forEach(
        remotes, remote -> problems.attempt(remote.host.ssh().host(), () -> step.accept(remote)));
    problems.refuseIfAny();
  }

  private RemoteNetwork network() {
    if (requirements.changesLinks()) {
      forEach(this::requireOwnAddresses);
    }
    Map<String, RemoteNetwork.Member> members = new HashMap<>();
    Set<Integer> sshPorts = new TreeSet<>(Set.of(22));
    for (AgentConnection remote : remotes) {
      members.put(
          remote.host.node(),
          new RemoteNetwork.Member(
              remote.agent,
              () -> remote.lost().isPresent(),
              of(remote),
              Objects.requireNonNull(clients.get(remote))));
      sshPorts.add(remote.host.sshPort());
    }
    RemoteNetwork network =
        new RemoteNetwork(
            members,
            requirements.ports().values().stream().flatMap(Set::stream).collect(Collectors.toSet()),
            sshPorts,
            requirements.scenario().cluster().zones());
    if (requirements.scenario().delaysLinks()) {
      forEach(remote -> network.delays().prepare(remote.host.node()));
    }
    return network;
  }

  private void requireOwnAddresses(AgentConnection remote) {
    SshHost host = remote.host.ssh().host();
    if (clients.values().stream().anyMatch(of(remote)::contains)) {
      problems.add(
          host,
          "the clients' packets come from its address, so a partition or a delay would strike them"
              + " too. Run mqlab on a machine that is not one of the hosts.");
    }
    for (AgentConnection other : remotes) {
      if (other != remote && !Collections.disjoint(of(other), of(remote))) {
        String whose = other.host.name();
        problems.add(
            host,
            "its packets cannot be told from those of "
                + whose
                + ", so no partition or delay can be made.");
      }
    }
  }

  private Set<String> of(AgentConnection remote) {
    return Objects.requireNonNull(addresses.get(remote));
  }

  /** It only asks the routing table, and sends nothing. */
  private static String ownAddressTowards(String address) {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(address, 9));
      return socket.getLocalAddress().getHostAddress();
    } catch (IOException | UncheckedIOException e) {
      throw new CannotRunException("this machine has no route to " + address + ".", e);
    }
  }
}
