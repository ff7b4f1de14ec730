package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.lab.Commands;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.host.Impairment;
import io.mqlab.lab.host.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** One concrete fault. It names nodes or a client, and no broker. */
public sealed interface Fault
    permits Fault.Kill,
        Fault.Pause,
        Fault.PowerCut,
        Fault.FullDisk,
        Fault.Cut,
        Fault.Impair,
        Fault.KillClient,
        Restart,
        ChangeMembers {
  /** The nodes to strike. In a partition, those outside the largest side; with no sides, all. */
  List<String> struck();

  /** Brings it about, notes each act as it goes, and says why it did not take effect, if so. */
  Optional<String> inject(RunHooks hooks, FaultActions actions);

  /** Ends it, and says why it proves nothing, if that has only now been seen. */
  Optional<String> undo(RunHooks hooks);

  /** "n1 was", "n1 and n2 were". */
  static String were(List<String> nodes) {
    return Words.list(nodes) + (nodes.size() == 1 ? " was" : " were");
  }

  /** Names the nodes that were to be struck and were not, if there are any. */
  static Optional<String> missed(List<String> planned, List<String> hit, String done) {
    List<String> missed = planned.stream().filter(node -> !hit.contains(node)).toList();
    return missed.isEmpty()
        ? Optional.empty()
        : Optional.of(Words.list(missed) + " could not be " + done);
  }

  private static Optional<String> strike(
      RunHooks hooks, FaultActions actions, List<String> nodes, Predicate<Node> act, String done) {
    List<String> hit = hooks.targets().strike(nodes, actions, act);
    if (!hit.isEmpty()) {
      actions.done(hit, were(hit) + " " + done);
    }
    return missed(nodes, hit, done);
  }

  private static Optional<String> release(RunHooks hooks, List<String> nodes) {
    hooks.targets().release(nodes);
    return Optional.empty();
  }

  /** SIGKILL; the undo starts the servers again on their data. */
  record Kill(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      return strike(hooks, actions, struck, Node::kill, "killed");
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      return release(hooks, struck);
    }
  }

  /** SIGSTOP, and then SIGCONT. */
  record Pause(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      return strike(hooks, actions, struck, Node::pause, "paused");
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      return release(hooks, struck);
    }
  }

  /** A kill that also drops what was not synced. */
  record PowerCut(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      // A server that another fault has killed still has a page cache to lose.
      Optional<String> doubt =
          strike(
              hooks,
              actions,
              struck,
              node -> node.kill() || node.life() == Node.Life.KILLED,
              "killed");
      // Side by side, or the kernel would have time to write out the last one's data.
      try (Parallel cuts = new Parallel()) {
        struck.forEach(name -> cuts.start(hooks.targets().node(name)::loseUnsyncedWrites));
      }
      if (actions.anyDone()) {
        actions.done(actions.nodes(), Words.list(actions.nodes()) + " lost power");
      }
      return doubt;
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      return release(hooks, struck);
    }
  }

  /** The undo frees the space and starts the servers again, as an operator would. */
  record FullDisk(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      Optional<String> doubt = strike(hooks, actions, struck, Node::fillDisk, "given a full disk");
      if (actions.anyDone()) {
        actions.done(actions.nodes(), Words.list(actions.nodes()) + " had a full disk");
      }
      return doubt;
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      struck.forEach(name -> hooks.targets().node(name).freeDisk());
      return release(hooks, struck);
    }
  }

  /** Links cut: for each host, the hosts that its packets do not reach. */
  record Cut(List<String> struck, Map<String, Set<String>> unreachable, String description)
      implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      Network network = hooks.targets().network();
      if (unreachable.values().stream().allMatch(Set::isEmpty)) {
        return Optional.of("no node was left on the other side");
      }
      actions.begin(struck);
      unreachable.forEach((from, others) -> others.forEach(to -> network.cut(from, to)));
      actions.done(struck, "an attempt was made to cut links of " + Words.list(struck));
      List<String> hosts = Commands.join(hooks.targets().names(), hooks.targets().services());
      for (String from : hosts) {
        for (String to : hosts) {
          if (!from.equals(to) && !network.isAsPlanned(from, to)) {
            return Optional.of("the link from " + from + " to " + to + " was not as planned");
          }
        }
      }
      actions.done(struck, description);
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      Network network = hooks.targets().network();
      List<Boolean> felt = new ArrayList<>();
      unreachable.forEach((from, others) -> others.forEach(to -> felt.add(network.mend(from, to))));
      // Some pairs of nodes have nothing to say to each other.
      return felt.contains(true) ? Optional.empty() : Optional.of("it held up no packet");
    }

    public boolean separates(String from, String to) {
      return unreachable.getOrDefault(from, Set.of()).contains(to);
    }
  }

  /** Links that stay up, and work badly. */
  record Impair(List<String> struck, Impairment how, String description) implements Fault {
    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      actions.begin(struck);
      struck.forEach(node -> hooks.targets().network().impair(node, how));
      actions.done(struck, description);
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      List<String> unharmed =
          struck.stream().filter(node -> !hooks.targets().network().restore(node, how)).toList();
      return unharmed.isEmpty()
          ? Optional.empty()
          : Optional.of("it held up no packet of " + Words.list(unharmed));
    }
  }

  /** A client dies with no commit, acknowledgement or clean close; the undo starts another. */
  record KillClient(boolean producer, int index) implements Fault {
    @Override
    public List<String> struck() {
      return List.of();
    }

    @Override
    public Optional<String> inject(RunHooks hooks, FaultActions actions) {
      String client = (producer ? "producer " : "consumer ") + (index + 1);
      actions.begin(List.of());
      if (!clients(hooks).kill(index)) {
        return Optional.of(client + " did not die");
      }
      actions.done(List.of(), client + " was killed");
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(RunHooks hooks) {
      clients(hooks).replace(index);
      return Optional.empty();
    }

    private ClientTargets clients(RunHooks hooks) {
      return producer ? hooks.producers() : hooks.consumers();
    }
  }
}
