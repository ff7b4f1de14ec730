package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Cuts links between nodes, in one of several shapes. Clients still reach them all. */
final class NetworkPartition extends Fault {
  static final Fault RANDOM_NODE =
      new NetworkPartition(
          kind("partition-random-node", "A random node is cut off from the others."),
          Candidates::anyNode,
          NetworkPartition::twoSides);
  static final Fault RANDOM_HALVES =
      new NetworkPartition(
          kind("partition-random-halves", "Half of the nodes are cut off from the others."),
          all -> all.allNodes().subList(0, all.allNodes().size() / 2),
          NetworkPartition::twoSides);
  static final Fault LEADER =
      new NetworkPartition(
          kind("partition-leader", "The leader is cut off from the others.")
              .withTraits(Trait.REMOVES_NODES, Trait.TARGETS_LEADER, Trait.CHOOSES_TARGET),
          Candidates::leader,
          NetworkPartition::twoSides);
  static final Fault BRIDGE =
      new NetworkPartition(
          kind("bridge", "Two sides, and one node that reaches both.")
              .withNodes(3, 5)
              .withTraits(Trait.REMOVES_NODES, Trait.CHOOSES_TARGET),
          NetworkPartition::allButTheMiddle,
          NetworkPartition::bridge);
  static final Fault MAJORITIES_RING =
      new NetworkPartition(
          kind("partition-majorities-ring", "Each node sees a different majority.")
              .withNodes(4, 5)
              .withTraits(Trait.REMOVES_NODES, Trait.CHOOSES_TARGET),
          Candidates::allNodes,
          NetworkPartition::ring);
  static final Fault ZONE =
      new NetworkPartition(
          new FaultKind(
                  "partition-zone",
                  "A zone is cut off from the others.",
                  Need.PARTITION,
                  Need.ZONES)
              .withNodes(2, 3)
              .withTraits(Trait.REMOVES_NODES),
          Candidates::anyReplica,
          NetworkPartition::twoSides);
  // A leader may well stay under this one.
  static final Fault ONE_WAY =
      new NetworkPartition(
          kind("partition-one-way", "A random node is not heard, or does not hear.").withTraits(),
          NetworkPartition::oneOrTheRest,
          NetworkPartition::oneWay);

  /** For each host, the hosts that its packets do not reach. */
  private record Cut(Map<String, List<String>> unreachable, String description) {}

  private final Function<Injection, Cut> shape;

  private NetworkPartition(
      FaultKind kind, Function<Candidates, List<String>> victims, Function<Injection, Cut> shape) {
    super(kind, victims);
    this.shape = shape;
  }

  @Override
  void inject(Injection injection) {
    Cut cut = shape.apply(injection);
    if (cut.unreachable().values().stream().allMatch(List::isEmpty)) {
      injection.doubt("no node was left on the other side");
      return;
    }
    Network network = injection.targets.network().orElseThrow();
    List<Network.Rule> rules = new ArrayList<>();
    injection.onUndo(
        () -> {
          // Some pairs of nodes have nothing to say to each other.
          if (!rules.stream().map(Network.Rule::end).toList().contains(true)) {
            injection.doubt("it held up no packet");
          }
        });
    injection.begin(injection.nodes);
    cut.unreachable().forEach((from, all) -> all.forEach(to -> rules.add(network.cut(from, to))));
    injection.done(
        injection.nodes, "an attempt was made to cut links of " + Words.list(injection.nodes));
    List<String> hosts = injection.targets.hosts();
    for (String from : hosts) {
      for (String to : hosts) {
        if (!from.equals(to) && !network.isAsPlanned(from, to)) {
          injection.doubt("the link from " + from + " to " + to + " was not as planned");
          return;
        }
      }
    }
    injection.done(injection.nodes, cut.description());
  }

  private static FaultKind kind(String name, String help) {
    return new FaultKind(name, help, Need.PARTITION)
        .withNodes(2, 3)
        .withTraits(Trait.REMOVES_NODES);
  }

  private static Cut twoSides(Injection injection) {
    return between(side(injection), rest(injection), "");
  }

  private static List<String> oneOrTheRest(Candidates all) {
    List<String> nodes = all.allNodes();
    return all.random().nextBoolean() ? nodes.subList(0, 1) : nodes.subList(1, nodes.size());
  }

  private static Cut oneWay(Injection injection) {
    List<String> side = side(injection);
    List<String> rest = rest(injection);
    return new Cut(
        towards(side, rest),
        "packets from " + Words.list(side) + " did not reach " + Words.list(rest));
  }

  private static List<String> allButTheMiddle(Candidates all) {
    List<String> nodes = new ArrayList<>(all.allNodes());
    nodes.remove(nodes.size() / 2);
    return nodes;
  }

  private static Cut bridge(Injection injection) {
    List<String> both = injection.victims;
    int middle = (both.size() + 1) / 2;
    return between(
        sorted(both.subList(0, middle)),
        sorted(both.subList(middle, both.size())),
        ", while " + without(injection.targets.names(), both).get(0) + " reached both sides");
  }

  /** Each node reaches only enough of its neighbours round a ring to see a majority. */
  private static Cut ring(Injection injection) {
    List<String> ring = injection.victims;
    int size = ring.size();
    int reach = (size / 2 + 1) / 2;
    List<String> twice = Commands.join(ring, ring);
    Map<String, List<String>> unreachable = new TreeMap<>();
    for (int from = 0; from < size; from++) {
      unreachable.put(ring.get(from), twice.subList(from + reach + 1, from + size - reach));
    }
    String neighbours = 2 * reach + " neighbours in the ring " + String.join("-", ring);
    return new Cut(unreachable, "each node reached only its " + neighbours);
  }

  /** Services stay with the larger side. */
  private static List<String> side(Injection injection) {
    boolean larger = injection.nodes.size() * 2 > injection.targets.names().size();
    return Commands.join(injection.nodes, larger ? injection.targets.services() : List.of());
  }

  private static List<String> rest(Injection injection) {
    return without(injection.targets.hosts(), side(injection));
  }

  private static Cut between(List<String> left, List<String> right, String remark) {
    Map<String, List<String>> unreachable = towards(left, right);
    unreachable.putAll(towards(right, left));
    return new Cut(unreachable, were(left) + " cut off from " + Words.list(right) + remark);
  }

  private static Map<String, List<String>> towards(List<String> from, List<String> to) {
    Map<String, List<String>> unreachable = new TreeMap<>();
    from.forEach(node -> unreachable.put(node, to));
    return unreachable;
  }
}
