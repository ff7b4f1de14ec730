package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Impairment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;

/**
 * Turns a fault's name into a fault on particular nodes.
 *
 * @param view the cluster's last known state
 */
record Faults(FaultPlan plan, RunHooks scene, Optional<Leaders.View> view, Random random) {
  /** Whether the choice depends on who leads. */
  static boolean needsLeader(FaultKind kind) {
    return kind.targetsLeader()
        || kind == FaultKind.PARTITION_CLIENTS
        || kind == FaultKind.MEMBERSHIP;
  }

  /**
   * The fault on the named nodes or, with none, on some of the seed's choice; empty if none fit.
   */
  Optional<Fault> choose(FaultKind kind, List<String> named) {
    List<String> all = scene.targets().names();
    List<String> shuffled = shuffled(all);
    List<String> nodes = sorted(named.isEmpty() ? usualVictims(kind, shuffled) : named);
    if (kind.means() == FaultKind.Means.CLIENT) {
      boolean producer = kind == FaultKind.KILL_PRODUCER;
      return shuffled((producer ? scene.producers() : scene.consumers()).atWork()).stream()
          .findFirst()
          .map(index -> new Fault.KillClient(producer, index));
    }
    if (nodes.isEmpty()) {
      return Optional.empty();
    }
    boolean larger = nodes.size() * 2 > all.size();
    List<String> services = scene.targets().services();
    List<String> ours = Commands.join(nodes, larger ? services : List.of());
    List<String> rest =
        Commands.join(
            all.stream().filter(node -> !nodes.contains(node)).toList(),
            larger ? List.of() : services);
    return Optional.of(
        switch (kind) {
          case KILL_NODE, KILL_LEADER, KILL_RANDOM_PROCESSES -> new Fault.Kill(nodes);
          case HAMMER_TIME -> new Fault.Pause(nodes);
          case RESTART -> new Restart(nodes, false, false);
          case ROLLING_RESTART -> new Restart(nodes, true, plan.upgrade().isPresent());
          case PARTITION_RANDOM_NODE, PARTITION_RANDOM_HALVES, PARTITION_LEADER ->
              PartitionShapes.sides(nodes, ours, rest);
          case PARTITION_ONE_WAY -> PartitionShapes.oneWay(nodes, ours, rest);
          case BRIDGE -> PartitionShapes.bridge(shuffled);
          case PARTITION_MAJORITIES_RING -> PartitionShapes.ring(shuffled);
          case PARTITION_CLIENTS ->
              new Fault.Impair(
                  nodes,
                  new Impairment.NoAnswers(),
                  "no answer from " + Words.list(nodes) + " reached the clients");
          case PACKET_LOSS ->
              new Fault.Impair(
                  nodes,
                  new Impairment.Loss(plan.packetLoss()),
                  String.format(
                      Locale.ROOT,
                      "%.1f%% of the packets to and from %s were dropped",
                      plan.packetLoss() * 100,
                      Words.list(nodes)));
          case SLOW_LINK ->
              new Fault.Impair(
                  nodes,
                  new Impairment.Cap(plan.bandwidth()),
                  Fault.were(nodes) + " held to " + Words.bytes(plan.bandwidth()) + " a second");
          case CRASH_RANDOM_NODES, CRASH_ALL_NODES -> new Fault.PowerCut(nodes);
          case DISK_FULL -> new Fault.FullDisk(nodes);
          case MEMBERSHIP -> new ChangeMembers(nodes);
          case KILL_CONSUMER, KILL_PRODUCER, EXTERNAL, NONE ->
              throw new IllegalArgumentException(kind + " strikes no node");
        });
  }

  /** The nodes that a timeline's words stand for; empty if one of the words fits none. */
  List<String> named(List<String> words, List<String> lastStruck) {
    List<List<String>> each =
        words.stream()
            .map(
                word ->
                    Step.Role.named(word).map(role -> of(role, lastStruck)).orElse(List.of(word)))
            .toList();
    return each.contains(List.of())
        ? List.of()
        : each.stream().flatMap(List::stream).distinct().toList();
  }

  private List<String> of(Step.Role role, List<String> lastStruck) {
    List<String> followers =
        leader().isEmpty()
            ? List.of()
            : replicas().stream().filter(node -> !leader().contains(node)).toList();
    return switch (role) {
      case LEADER -> leader();
      case FOLLOWER -> first(shuffled(followers));
      case FOLLOWERS -> followers;
      case IT -> lastStruck;
      case OTHERS ->
          scene.targets().brokers().stream().filter(node -> !lastStruck.contains(node)).toList();
      case ALL -> scene.targets().names();
    };
  }

  private List<String> usualVictims(FaultKind kind, List<String> shuffled) {
    List<String> free = shuffled.stream().filter(scene.targets().untouched()::contains).toList();
    // A node with no replica has little traffic or data to harm.
    List<String> busy = free.stream().filter(replicas()::contains).toList();
    List<String> oneBusy = first(busy.isEmpty() ? free : busy);
    return switch (kind) {
      case KILL_LEADER, PARTITION_LEADER -> leader();
      case PARTITION_CLIENTS -> leader().isEmpty() ? oneBusy : leader();
      case KILL_RANDOM_PROCESSES, CRASH_RANDOM_NODES ->
          free.subList(0, 1 + random.nextInt(free.size()));
      case PARTITION_RANDOM_HALVES -> shuffled.subList(0, shuffled.size() / 2);
      // Either one node is not heard, or it does not hear.
      case PARTITION_ONE_WAY ->
          random.nextBoolean() ? first(shuffled) : shuffled.subList(1, shuffled.size());
      case CRASH_ALL_NODES, ROLLING_RESTART -> shuffled;
      case MEMBERSHIP -> replicas().size() > 1 ? oneBusy : List.of();
      case PACKET_LOSS, SLOW_LINK, DISK_FULL -> oneBusy;
      default -> first(free);
    };
  }

  private List<String> leader() {
    return view.map(Leaders.View::leader).stream().toList();
  }

  private List<String> replicas() {
    return sorted(view.map(Leaders.View::replicas).orElse(List.of()));
  }

  private <T> List<T> shuffled(List<T> items) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }

  private static List<String> first(List<String> nodes) {
    return nodes.stream().limit(1).toList();
  }

  static List<String> sorted(List<String> nodes) {
    return nodes.stream().sorted().toList();
  }
}
