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
  private final List<AgentConnection> links;
  private final HostProblems problems;
  private final Map<AgentConnection, Set<String>> addresses = new HashMap<>();
  private final Map<AgentConnection, String> clients = new ConcurrentHashMap<>();

  private Reachability(
      HostRequirements requirements, List<AgentConnection> links, HostProblems problems) {
    this.requirements = requirements;
    this.links = links;
    this.problems = problems;
    links.forEach(link -> addresses.put(link, ConcurrentHashMap.newKeySet()));
  }

  static RemoteNetwork discover(
      HostRequirements requirements, List<AgentConnection> links, HostProblems problems) {
    Reachability found = new Reachability(requirements, links, problems);
    found.listAddresses();
    if (requirements.scenario().startsCluster()) {
      found.probe();
    } else {
      found.forEach(link -> found.clients.put(link, ownAddressTowards(link.login.address())));
    }
    return found.network();
  }

  /** One that several hosts have, such as that of Docker's bridge, tells none of them apart. */
  private void listAddresses() {
    Map<AgentConnection, List<String>> all = new HashMap<>();
    links.forEach(link -> all.put(link, link.agent.identify().addresses()));
    all.forEach(
        (link, own) -> {
          own.stream()
              .filter(it -> all.values().stream().filter(any -> any.contains(it)).count() == 1)
              .forEach(of(link)::add);
          of(link).add(link.login.address());
        });
  }

  private void probe() {
    forEach(
        link -> link.agent.listen(link.login.address(), requirements.portsOf(link.login.node())));
    forEach(
        to -> {
          String address = to.login.address();
          Set<Integer> ports = requirements.portsOf(to.login.node());
          check("this machine", to, PortProbes.reach(address, ports))
              .forEach(seenAs -> clients.put(to, seenAs));
          Parallel.forEach(
              links.stream().filter(from -> from != to).toList(),
              from ->
                  of(from).addAll(check(from.login.title(), to, from.agent.reach(address, ports))));
        });
    forEach(link -> link.agent.listen(link.login.address(), Set.of()));
  }

  private Collection<String> check(String from, AgentConnection to, Map<Integer, String> answers) {
    List<String> silent =
        requirements.portsOf(to.login.node()).stream()
            .filter(port -> !answers.containsKey(port))
            .map(String::valueOf)
            .toList();
    if (!silent.isEmpty()) {
      problems.add(
          to.login.ssh().host(),
          from
              + " cannot reach it at "
              + to.login.address()
              + " on port "
              + Words.some(silent)
              + ". Open the firewall, or give another address: "
              + to.login.title()
              + "=ADDRESS.");
    }
    return answers.values();
  }

  /** Runs a step for each host, and goes no further if it failed for any. */
  private void forEach(Consumer<AgentConnection> step) {
    Parallel.forEach(
        links, link -> problems.attempt(link.login.ssh().host(), () -> step.accept(link)));
    problems.refuseIfAny();
  }

  private RemoteNetwork network() {
    if (requirements.cutsLinks()) {
      forEach(this::requireOwnAddresses);
    }
    Map<String, RemoteNetwork.Member> members = new HashMap<>();
    Set<Integer> sshPorts = new TreeSet<>(Set.of(22));
    for (AgentConnection link : links) {
      members.put(
          link.login.node(),
          new RemoteNetwork.Member(
              link.agent,
              () -> link.lost().isPresent(),
              of(link),
              Objects.requireNonNull(clients.get(link))));
      sshPorts.add(link.login.sshPort());
    }
    return new RemoteNetwork(
        members,
        requirements.ports().values().stream().flatMap(Set::stream).collect(Collectors.toSet()),
        sshPorts);
  }

  private void requireOwnAddresses(AgentConnection link) {
    SshHost host = link.login.ssh().host();
    if (clients.values().stream().anyMatch(of(link)::contains)) {
      problems.add(
          host,
          "the clients' packets come from its address, so a partition would cut them off too."
              + " Run mqlab on a machine that is not one of the hosts.");
    }
    for (AgentConnection other : links) {
      if (other != link && !Collections.disjoint(of(other), of(link))) {
        String whose = other.login.title();
        problems.add(
            host,
            "its packets cannot be told from those of " + whose + ", so no partition can be made.");
      }
    }
  }

  private Set<String> of(AgentConnection link) {
    return Objects.requireNonNull(addresses.get(link));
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
