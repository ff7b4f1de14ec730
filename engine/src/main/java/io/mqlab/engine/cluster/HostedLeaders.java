package io.mqlab.engine.cluster;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.lab.remote.RemoteLab;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The leaders of the user's cluster, under the names of the nodes that faults strike. */
final class HostedLeaders implements Leaders {
  private static final Duration WHOLE_TIME = Duration.ofSeconds(30);

  private final Leaders cluster;
  private final RemoteLab lab;
  private final List<String> nodes;
  private final Map<String, List<String>> nodesByMachine = new ConcurrentHashMap<>();

  private HostedLeaders(Leaders cluster, RemoteLab lab, List<String> nodes) {
    this.cluster = cluster;
    this.lab = lab;
    this.nodes = nodes;
  }

  /**
   * Refuses unless the cluster is healthy, and has one broker on each of the hosts and no other.
   * Another cluster's host must not be harmed, and a broker left out would bridge every partition.
   */
  static HostedLeaders check(Session session, RemoteLab lab, Hosts hosts, Clock clock) {
    Leaders cluster = session.ability(Leaders.class).orElseThrow(HostedLeaders::unseen);
    HostedLeaders leaders = new HostedLeaders(cluster, lab, hosts.nodeNames());
    List<String> unclaimed = new ArrayList<>(hosts.nodeNames());
    List<String> members = cluster.members();
    if (members.isEmpty()) {
      throw unseen();
    }
    for (String member : members) {
      List<String> candidates = leaders.candidates(member);
      if (candidates.size() != 1) {
        throw new BadInputException(
            ("the cluster has a broker at %s, which is %s of the hosts. If a host has that address"
                    + " for clients, write HOST=ADDRESS.")
                .formatted(
                    cluster.machineOf(member), candidates.isEmpty() ? "none" : "more than one"));
      }
      if (!unclaimed.remove(candidates.get(0))) {
        throw new BadInputException(
            "two of the cluster's brokers share a host, so no fault could strike just one.");
      }
    }
    if (!unclaimed.isEmpty()) {
      List<String> withoutBroker =
          unclaimed.stream()
              .map(node -> hosts.all().get(hosts.nodeNames().indexOf(node)).name())
              .toList();
      throw new BadInputException(
          "the cluster has no running broker on "
              + Words.list(withoutBroker)
              + ". Controllers and name servers go in --coordinator-hosts.");
    }
    Deadline deadline = clock.after(WHOLE_TIME);
    while (leaders.look().filter(View::whole).isEmpty()) {
      if (deadline.atMost(Duration.ofMillis(500)).await(deadline::passed)) {
        throw new CannotRunException(
            "not every replica is in sync, so mqlab injects no fault. See 'mqlab doctor'.");
      }
    }
    return leaders;
  }

  /** A broker that holds none of the run's replicas still holds the user's, so it counts too. */
  @Override
  public Optional<View> look() {
    return cluster
        .look()
        .map(
            view ->
                new View(
                    view.leader() == null ? null : name(view.leader()),
                    names(view.staleLeaders()).collect(Collectors.toSet()),
                    names(view.replicas()).toList(),
                    names(view.inSync()).collect(Collectors.toSet()),
                    view.whole()
                        && (view.replicas().size() == nodes.size()
                            || cluster.members().size() == nodes.size())));
  }

  private Stream<String> names(Collection<String> theirs) {
    return theirs.stream().map(this::name);
  }

  private String name(String theirs) {
    List<String> candidates = candidates(theirs);
    if (candidates.size() != 1) {
      throw new CannotRunException(
          "a replica moved to " + theirs + ", which is none of the hosts.");
    }
    return candidates.get(0);
  }

  private List<String> candidates(String theirs) {
    return nodesByMachine.computeIfAbsent(
        cluster.machineOf(theirs),
        machine -> lab.nodesAt(machine).stream().filter(nodes::contains).toList());
  }

  private static BadInputException unseen() {
    return new BadInputException(
        "mqlab must see the cluster's brokers before it harms any. Give a user who may list them"
            + " and, if the broker has one, --management-url.");
  }
}
