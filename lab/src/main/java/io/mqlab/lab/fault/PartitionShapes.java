package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.lab.Commands;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The shapes in which a network can be cut. */
final class PartitionShapes {
  private PartitionShapes() {}

  /** A side is its nodes, and any services that stay with them. */
  static Fault.Cut sides(List<String> nodes, List<String> side, List<String> rest) {
    return new Fault.Cut(nodes, between(side, rest), cutOff(side, rest));
  }

  static Fault.Cut oneWay(List<String> nodes, List<String> side, List<String> rest) {
    return new Fault.Cut(
        nodes,
        towards(side, rest),
        "packets from " + Words.list(side) + " did not reach " + Words.list(rest));
  }

  static Fault.Cut bridge(List<String> shuffled) {
    int middle = shuffled.size() / 2;
    List<String> left = Faults.sorted(shuffled.subList(0, middle));
    List<String> right = Faults.sorted(shuffled.subList(middle + 1, shuffled.size()));
    return new Fault.Cut(
        Faults.sorted(Commands.join(left, right)),
        between(left, right),
        cutOff(left, right) + ", while " + shuffled.get(middle) + " reached both sides");
  }

  /** Each node reaches only enough of its neighbours round a ring to see a majority. */
  static Fault.Cut ring(List<String> ring) {
    int size = ring.size();
    int reach = (size / 2 + 1) / 2;
    Map<String, Set<String>> unreachable = new TreeMap<>();
    for (int from = 0; from < size; from++) {
      for (int step = reach + 1; step < size - reach; step++) {
        unreachable
            .computeIfAbsent(ring.get(from), unused -> new TreeSet<>())
            .add(ring.get((from + step) % size));
      }
    }
    return new Fault.Cut(
        Faults.sorted(ring),
        unreachable,
        "each node reached only its "
            + 2 * reach
            + " neighbours in the ring "
            + String.join("-", ring));
  }

  private static Map<String, Set<String>> between(List<String> left, List<String> right) {
    Map<String, Set<String>> unreachable = towards(left, right);
    unreachable.putAll(towards(right, left));
    return unreachable;
  }

  private static Map<String, Set<String>> towards(List<String> from, List<String> to) {
    Map<String, Set<String>> unreachable = new TreeMap<>();
    from.forEach(node -> unreachable.put(node, new TreeSet<>(to)));
    return unreachable;
  }

  private static String cutOff(List<String> side, List<String> others) {
    return Fault.were(side) + " cut off from " + Words.list(others);
  }
}
