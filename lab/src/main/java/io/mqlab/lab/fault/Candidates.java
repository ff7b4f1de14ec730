package io.mqlab.lab.fault;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** What one fault may strike. Every choice among them comes from the run's seed. */
final class Candidates {
  private static final Duration ELECTION_TIME = Duration.ofSeconds(15);

  private final Nemesis nemesis;
  private Optional<Leaders.View> view;
  private boolean awaitedLeader;
  private List<String> order = List.of();

  Candidates(Nemesis nemesis) {
    this.nemesis = nemesis;
    this.view = nemesis.run.viewSince(Long.MIN_VALUE);
  }

  /** The named nodes or, with none, the fault's own choice. */
  List<String> victimsOf(Fault fault, List<String> named) {
    order = shuffled(nemesis.targets.names());
    List<String> chosen = named.isEmpty() ? fault.victims.apply(this) : named;
    return fault.kind.needs(Need.ZONES) ? nemesis.targets.zonesOf(chosen) : chosen;
  }

  /** The cluster as it was last seen. */
  Optional<Leaders.View> view() {
    return view;
  }

  RunHooks run() {
    return nemesis.run;
  }

  Random random() {
    return nemesis.random;
  }

  /** Waits, once, in case an election is under way. */
  void awaitLeader() {
    if (!awaitedLeader) {
      awaitedLeader = true;
      view = nemesis.awaitLeader().or(() -> nemesis.run.viewSince(Long.MIN_VALUE));
    }
  }

  List<String> leader() {
    awaitLeader();
    return view.map(Leaders.View::leader).stream().toList();
  }

  List<String> followers() {
    return leader().isEmpty() ? List.of() : Fault.without(replicas(), leader());
  }

  List<String> replicas() {
    return Fault.sorted(view.map(Leaders.View::replicas).orElse(List.of()));
  }

  /** In a random order. */
  List<String> allNodes() {
    return order;
  }

  List<String> anyNode() {
    return first(free());
  }

  /** Perhaps all of them. */
  List<String> someNodes() {
    List<String> free = free();
    return free.subList(0, 1 + random().nextInt(free.size()));
  }

  /** A node with no replica has little traffic or data to lose, so it is the last resort. */
  List<String> anyReplica() {
    List<String> replicas = free().stream().filter(replicas()::contains).toList();
    return replicas.isEmpty() ? anyNode() : first(replicas);
  }

  /**
   * Damage may lie unseen for long, so over a whole run it keeps to the same minority of the
   * replicas.
   */
  List<String> oneOfAMinority() {
    awaitLeader();
    int minority = (replicas().size() - 1) / 2;
    if (minority < 1) {
      return List.of();
    }
    return nemesis.damaged.size() < minority
        ? anyOf(replicas())
        : anyOf(Fault.sorted(List.copyOf(nemesis.damaged)));
  }

  /** Those that have the role now. */
  List<String> having(Step.Role role, List<String> lastStruck) {
    return switch (role) {
      case LEADER -> leader();
      case FOLLOWER -> anyOf(followers());
      case FOLLOWERS -> followers();
      case IT -> lastStruck;
      case OTHERS -> Fault.without(nemesis.targets.brokers(), lastStruck);
      case ALL -> nemesis.targets.names();
      case CONTROLLER, COORDINATOR, GROUP_COORDINATOR, TRANSACTION_COORDINATOR -> holder(role);
    };
  }

  /** Waits, in case an election is under way. */
  private List<String> holder(Step.Role role) {
    Deadline deadline = nemesis.changeDeadline().atMost(ELECTION_TIME);
    Optional<String> holder = nemesis.targets.servers().holder(role);
    while (holder.isEmpty() && !deadline.atMost(Duration.ofMillis(200)).await(deadline::passed)) {
      holder = nemesis.targets.servers().holder(role);
    }
    return holder.stream().toList();
  }

  List<String> anyOf(List<String> names) {
    return first(shuffled(names));
  }

  private List<String> free() {
    return order.stream().filter(nemesis.freeNodes()::contains).toList();
  }

  private List<String> shuffled(List<String> names) {
    List<String> shuffled = new ArrayList<>(names);
    Collections.shuffle(shuffled, random());
    return shuffled;
  }

  private static List<String> first(List<String> names) {
    return names.stream().limit(1).toList();
  }
}
