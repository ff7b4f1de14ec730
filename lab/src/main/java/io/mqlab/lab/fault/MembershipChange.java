package io.mqlab.lab.fault;

import io.mqlab.api.broker.Membership;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.lab.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Moves the leadership, then takes each node's replicas away and gives them back. */
final class MembershipChange extends Fault {
  MembershipChange() {
    super(
        new FaultKind(
                "membership", "A node's replicas are removed and added again.", Need.MEMBERSHIP)
            .withNodes(2, 3)
            .withTraits(Trait.RUNS_ITS_COURSE),
        MembershipChange::spareReplica);
  }

  private static List<String> spareReplica(Candidates all) {
    all.awaitLeader();
    return all.replicas().size() > 1 ? all.anyReplica() : List.of();
  }

  @Override
  void inject(Injection injection) {
    Nemesis nemesis = injection.nemesis;
    Membership members = injection.targets.membership().orElseThrow();
    // Two at once could leave a single replica, which no safe setting protects.
    synchronized (members) {
      if (!nemesis.awaitWhole()) {
        injection.doubt("the cluster was not whole enough to move the leadership");
        return;
      }
      List<String> removed = new ArrayList<>();
      List<String> returned = new ArrayList<>();
      injection.begin(List.of());
      boolean moved =
          took(
              injection, "moving the leadership", members.moveLeadership(nemesis.changeDeadline()));
      describe(injection, moved, returned, removed);
      for (String node : injection.nodes) {
        if (!nemesis.awaitWhole()) {
          injection.doubt("the cluster was not whole enough to remove " + node);
          return;
        }
        injection.begin(List.of(node));
        if (took(injection, "removing " + node, members.remove(node, nemesis.changeDeadline()))) {
          removed.add(node);
          describe(injection, moved, returned, removed);
        }
        nemesis.awaitWhole();
        if (took(injection, "adding " + node, members.add(node, nemesis.changeDeadline()))
            && removed.remove(node)) {
          returned.add(node);
          describe(injection, moved, returned, removed);
        }
      }
    }
  }

  private static boolean took(Injection injection, String step, Optional<String> failure) {
    failure.ifPresent(why -> injection.doubt(step + " failed: " + why));
    return failure.isEmpty();
  }

  private static void describe(
      Injection injection, boolean moved, List<String> returned, List<String> removed) {
    List<String> parts = new ArrayList<>(moved ? List.of("the leadership was moved") : List.of());
    if (!returned.isEmpty()) {
      parts.add(were(returned) + " removed and added again");
    }
    if (!removed.isEmpty()) {
      parts.add(were(removed) + " removed");
    }
    if (!parts.isEmpty()) {
      injection.done(sorted(Commands.join(returned, removed)), String.join(", and ", parts));
    }
  }
}
