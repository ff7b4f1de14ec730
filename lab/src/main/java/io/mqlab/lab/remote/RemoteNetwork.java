package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.agent.DropRule;
import io.mqlab.lab.host.Impairment;
import io.mqlab.lab.host.Network;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Harms links by rules in the hosts' own firewalls. It touches only TCP among the hosts and with
 * the clients, never SSH, and on a cluster that mqlab started only the nodes' ports.
 */
final class RemoteNetwork implements Network {
  /**
   * One host, as the network sees it.
   *
   * @param addresses all that its packets may come from
   * @param clients the address that it sees the clients at
   */
  record Member(Agent agent, BooleanSupplier lost, Set<String> addresses, String clients) {}

  private record Link(String from, String to) {}

  private record Impaired(String node, Impairment how) {}

  private final Map<String, Member> members;
  private final Set<Integer> ports;
  private final Set<Integer> sshPorts;
  // Each harm stands once for every fault that wants it, and has one list of blocks.
  private final List<Record> wanted = new ArrayList<>();
  private final Map<Record, List<Integer>> blocks = new HashMap<>();

  RemoteNetwork(Map<String, Member> members, Set<Integer> ports, Set<Integer> sshPorts) {
    this.members = members;
    this.ports = ports;
    this.sshPorts = sshPorts;
  }

  /** A test cluster has no passwords, so its ports are closed to all but its nodes and clients. */
  void shutOutStrangers(String node, Set<Integer> ownPorts) {
    Member member = member(node);
    member
        .agent()
        .block(DropRule.all(DropRule.Way.FROM_STRANGERS, everyoneFor(member), ownPorts), sshPorts);
  }

  /** At the receiver, since a sender is told of what its own machine drops. */
  @Override
  public void cut(String from, String to) {
    begin(
        new Link(from, to),
        to,
        List.of(DropRule.all(DropRule.Way.FROM_OTHERS, member(from).addresses(), ports)));
  }

  @Override
  public boolean mend(String from, String to) {
    return end(new Link(from, to), to);
  }

  @Override
  public synchronized boolean isAsPlanned(String from, String to) {
    List<Integer> cut = blocks.get(new Link(from, to));
    return cut == null
        || (cut.stream().allMatch(block -> member(to).agent().dropped(block) >= 0)
            && !bypassed(from, to));
  }

  /** Whether the node talks to the other host on a port that its plug-in did not ask for. */
  private boolean bypassed(String from, String to) {
    return !ports.isEmpty()
        && member(to).agent().connections().stream()
            .filter(it -> member(from).addresses().contains(it.peerAddress()))
            .anyMatch(it -> !ports.contains(it.ownPort()) && !ports.contains(it.peerPort()));
  }

  @Override
  public void impair(String node, Impairment how) {
    Member member = member(node);
    double share = how instanceof Impairment.Loss loss ? loss.share() : 1;
    long rate = how instanceof Impairment.Cap cap ? cap.bytesPerSecond() : 0;
    begin(
        new Impaired(node, how),
        node,
        how instanceof Impairment.NoAnswers
            ? List.of(DropRule.all(DropRule.Way.TO_OTHERS, Set.of(member.clients()), ports))
            : Stream.of(DropRule.Way.FROM_OTHERS, DropRule.Way.TO_OTHERS)
                .map(way -> new DropRule(way, everyoneFor(member), ports, share, rate))
                .toList());
  }

  @Override
  public boolean restore(String node, Impairment how) {
    return end(new Impaired(node, how), node);
  }

  private synchronized void begin(Record harm, String node, List<DropRule> rules) {
    if (!wanted.contains(harm)) {
      blocks.put(
          harm, rules.stream().map(rule -> member(node).agent().block(rule, sshPorts)).toList());
    }
    wanted.add(harm);
  }

  /** Says whether it dropped a packet, and was in force to the last. */
  private synchronized boolean end(Record harm, String node) {
    if (!wanted.remove(harm)) {
      return false;
    }
    Agent agent = member(node).agent();
    List<Integer> numbers = Objects.requireNonNull(blocks.get(harm));
    try {
      boolean felt = numbers.stream().anyMatch(block -> agent.dropped(block) > 0);
      if (!wanted.contains(harm)) {
        blocks.remove(harm);
        numbers.forEach(agent::unblock);
      }
      return felt;
    } catch (CannotRunException e) {
      // A lost host heals itself, and counts as crashed. The others must still be healed.
      if (member(node).lost().getAsBoolean()) {
        return false;
      }
      throw e;
    }
  }

  private Set<String> everyoneFor(Member member) {
    return Stream.concat(
            members.values().stream().flatMap(it -> it.addresses().stream()),
            Stream.of(member.clients()))
        .collect(Collectors.toSet());
  }

  private Member member(String node) {
    return Objects.requireNonNull(members.get(node), node);
  }
}
