package io.mqlab.lab.fault;

import io.mqlab.api.broker.Membership;
import io.mqlab.lab.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Moves the leadership, then takes each node's replicas away and gives them back. */
record ChangeMembers(List<String> struck) implements Fault {
  @Override
  public Optional<String> inject(RunHooks hooks, FaultActions actions) {
    Membership members = hooks.targets().membership();
    // Two at once could leave a single replica, which no safe setting protects.
    synchronized (members) {
      if (!hooks.awaitWhole()) {
        return Optional.of("the cluster was not whole enough to move the leadership");
      }
      List<String> doubts = new ArrayList<>();
      Changes changes = new Changes(actions);
      actions.begin(List.of());
      changes.moved =
          took(doubts, "moving the leadership", members.moveLeadership(hooks.patience()));
      changes.note();
      for (String node : struck) {
        if (!hooks.awaitWhole()) {
          doubts.add("the cluster was not whole enough to remove " + node);
          break;
        }
        actions.begin(List.of(node));
        if (took(doubts, "removing " + node, members.remove(node, hooks.patience()))) {
          changes.removed.add(node);
          changes.note();
        }
        hooks.awaitWhole();
        if (took(doubts, "adding " + node, members.add(node, hooks.patience()))
            && changes.removed.remove(node)) {
          changes.returned.add(node);
          changes.note();
        }
      }
      return doubts.stream().findFirst();
    }
  }

  @Override
  public Optional<String> undo(RunHooks hooks) {
    return Optional.empty();
  }

  private static boolean took(List<String> doubts, String step, Optional<String> failure) {
    failure.ifPresent(why -> doubts.add(step + " failed: " + why));
    return failure.isEmpty();
  }

  /** The steps that have succeeded so far. */
  private static final class Changes {
    private final FaultActions actions;
    private final List<String> removed = new ArrayList<>();
    private final List<String> returned = new ArrayList<>();
    private boolean moved;

    Changes(FaultActions actions) {
      this.actions = actions;
    }

    void note() {
      List<String> parts = new ArrayList<>();
      if (moved) {
        parts.add("the leadership was moved");
      }
      if (!returned.isEmpty()) {
        parts.add(Fault.were(returned) + " removed and added again");
      }
      if (!removed.isEmpty()) {
        parts.add(Fault.were(removed) + " removed");
      }
      if (!parts.isEmpty()) {
        actions.done(Faults.sorted(Commands.join(returned, removed)), String.join(", and ", parts));
      }
    }
  }
}
