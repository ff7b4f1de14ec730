package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.agent.DropRule;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.host.SharedRules;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cuts and impairs links by rules in the hosts' own firewalls. It touches only TCP among the hosts
 * and with the clients, never SSH, and on a cluster that mqlab started only the nodes' ports.
 */
final class RemoteNetwork implements Network {
  /**
   * One host, as the network sees it.
   *
   * @param addresses all that its packets may come from
   * @param clients the address that it sees the clients at
   */
  record Member(Agent agent, BooleanSupplier lost, Set<String> addresses, String clients) {
    /** A lost host heals itself, and counts as crashed. The others must still be healed. */
    void unlessLost(Runnable call) {
      try {
        call.run();
      } catch (CannotRunException e) {
        if (!lost.getAsBoolean()) {
          throw e;
        }
      }
    }
  }

  private record Blocks(Member host, List<Integer> numbers) implements Rule {
    boolean inForce() {
      return numbers.stream().allMatch(block -> host.agent().dropped(block) >= 0);
    }

    /** Whether it dropped a packet, and is in force still. */
    @Override
    public boolean hadEffect() {
      AtomicBoolean dropped = new AtomicBoolean();
      host.unlessLost(
          () -> dropped.set(numbers.stream().anyMatch(block -> host.agent().dropped(block) > 0)));
      return dropped.get();
    }

    @Override
    public void remove() {
      host.unlessLost(() -> numbers.forEach(host.agent()::unblock));
    }
  }

  private final Map<String, Member> members;
  private final Set<Integer> ports;
  private final Set<Integer> sshPorts;
  private final RemoteDelays delays;
  private final SharedRules<Blocks> rules = new SharedRules<>();

  RemoteNetwork(
      Map<String, Member> members, Set<Integer> ports, Set<Integer> sshPorts, Zones zones) {
    this.members = members;
    this.ports = ports;
    this.sshPorts = sshPorts;
    this.delays = new RemoteDelays(members, ports, sshPorts, zones);
  }

  RemoteDelays delays() {
    return delays;
  }

  /** A test cluster has no passwords, so its ports are closed to all but its nodes and clients. */
  void restrictPorts(String node, Set<Integer> ownPorts) {
    Member member = member(node);
    member
        .agent()
        .block(
            DropRule.all(DropRule.Direction.FROM_STRANGERS, everyoneFor(member), ownPorts),
            sshPorts);
  }

  /** At the receiver, since a sender is told of what its own machine drops. */
  @Override
  public Rule cut(String from, String to) {
    DropRule drop = DropRule.all(DropRule.Direction.FROM_OTHERS, member(from).addresses(), ports);
    return rules.add(List.of(from, to), () -> block(to, List.of(drop)));
  }

  @Override
  public boolean isAsPlanned(String from, String to) {
    return rules.test(
        List.of(from, to), cut -> cut.isEmpty() || (cut.get().inForce() && !bypassed(from, to)));
  }

  /** Whether the node talks to the other host on a port that its plug-in did not ask for. */
  private boolean bypassed(String from, String to) {
    return !ports.isEmpty()
        && member(to).agent().connections().stream()
            .filter(it -> member(from).addresses().contains(it.peerAddress()))
            .anyMatch(it -> !ports.contains(it.ownPort()) && !ports.contains(it.peerPort()));
  }

  @Override
  public Rule dropShare(String node, double share) {
    return impair(node, bothWays(node, share, 0));
  }

  @Override
  public Rule limitRate(String node, long bytesPerSecond) {
    return impair(node, bothWays(node, 1, bytesPerSecond));
  }

  @Override
  public Rule delay(String node, Delay delay) {
    return delays.add(node, delay);
  }

  @Override
  public Rule dropAnswers(String node) {
    Set<String> clients = Set.of(member(node).clients());
    return impair(node, List.of(DropRule.all(DropRule.Direction.TO_OTHERS, clients, ports)));
  }

  private List<DropRule> bothWays(String node, double share, long overBytesPerSecond) {
    return Stream.of(DropRule.Direction.FROM_OTHERS, DropRule.Direction.TO_OTHERS)
        .map(
            direction ->
                new DropRule(
                    direction, everyoneFor(member(node)), ports, share, overBytesPerSecond))
        .toList();
  }

  private Rule impair(String node, List<DropRule> drops) {
    return rules.add(List.of(node, drops), () -> block(node, drops));
  }

  private Blocks block(String node, List<DropRule> drops) {
    Member host = member(node);
    return new Blocks(host, drops.stream().map(it -> host.agent().block(it, sshPorts)).toList());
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
