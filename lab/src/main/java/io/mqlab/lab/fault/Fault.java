package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.lab.Commands;
import io.mqlab.lab.SideBySide;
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
  Optional<String> inject(Scene scene, Acts acts);

  /** Ends it, and says why it proves nothing, if that has only now been seen. */
  Optional<String> undo(Scene scene);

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
      Scene scene, Acts acts, List<String> nodes, Predicate<Node> act, String done) {
    List<String> hit = scene.targets().strike(nodes, acts, act);
    if (!hit.isEmpty()) {
      acts.done(hit, were(hit) + " " + done);
    }
    return missed(nodes, hit, done);
  }

  private static Optional<String> release(Scene scene, List<String> nodes) {
    scene.targets().release(nodes);
    return Optional.empty();
  }

  /** SIGKILL; the undo starts the servers again on their data. */
  record Kill(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(Scene scene, Acts acts) {
      return strike(scene, acts, struck, Node::kill, "killed");
    }

    @Override
    public Optional<String> undo(Scene scene) {
      return release(scene, struck);
    }
  }

  /** SIGSTOP, and then SIGCONT. */
  record Pause(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(Scene scene, Acts acts) {
      return strike(scene, acts, struck, Node::pause, "paused");
    }

    @Override
    public Optional<String> undo(Scene scene) {
      return release(scene, struck);
    }
  }

  /** A kill that also drops what was not synced. */
  record PowerCut(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(Scene scene, Acts acts) {
      // A server that another fault has killed still has a page cache to lose.
      Optional<String> doubt =
          strike(
              scene,
              acts,
              struck,
              node -> node.kill() || node.life() == Node.Life.KILLED,
              "killed");
      // Side by side, or the kernel would have time to write out the last one's data.
      try (SideBySide cuts = new SideBySide()) {
        struck.forEach(name -> cuts.start(scene.targets().node(name)::loseUnsyncedWrites));
      }
      if (acts.anyDone()) {
        acts.done(acts.nodes(), Words.list(acts.nodes()) + " lost power");
      }
      return doubt;
    }

    @Override
    public Optional<String> undo(Scene scene) {
      return release(scene, struck);
    }
  }

  /** The undo frees the space and starts the servers again, as an operator would. */
  record FullDisk(List<String> struck) implements Fault {
    @Override
    public Optional<String> inject(Scene scene, Acts acts) {
      Optional<String> doubt = strike(scene, acts, struck, Node::fillDisk, "given a full disk");
      if (acts.anyDone()) {
        acts.done(acts.nodes(), Words.list(acts.nodes()) + " had a full disk");
      }
      return doubt;
    }

    @Override
    public Optional<String> undo(Scene scene) {
      struck.forEach(name -> scene.targets().node(name).freeDisk());
      return release(scene, struck);
    }
  }

  /** Links cut: for each host, the hosts that its packets do not reach. */
  record Cut(List<String> struck, Map<String, Set<String>> unreachable, String description)
      implements Fault {
    @Override
    public Optional<String> inject(Scene scene, Acts acts) {
      Network network = scene.targets().network();
      if (unreachable.values().stream().allMatch(Set::isEmpty)) {
        return Optional.of("no node was left on the other side");
      }
      acts.begin(struck);
      unreachable.forEach((from, others) -> others.forEach(to -> network.cut(from, to)));
      acts.done(struck, "an attempt was made to cut links of " + Words.list(struck));
      List<String> hosts = Commands.join(scene.targets().names(), scene.targets().services());
      for (String from : hosts) {
        for (String to : hosts) {
          if (!from.equals(to) && !network.isAsPlanned(from, to)) {
            return Optional.of("the link from " + from + " to " + to + " was not as planned");
          }
        }
      }
      acts.done(struck, description);
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(Scene scene) {
      Network network = scene.targets().network();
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
    public Optional<String> inject(Scene scene, Acts acts) {
      acts.begin(struck);
      struck.forEach(node -> scene.targets().network().impair(node, how));
      acts.done(struck, description);
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(Scene scene) {
      List<String> unharmed =
          struck.stream().filter(node -> !scene.targets().network().restore(node, how)).toList();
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
    public Optional<String> inject(Scene scene, Acts acts) {
      String client = (producer ? "producer " : "consumer ") + (index + 1);
      acts.begin(List.of());
      if (!clients(scene).kill(index)) {
        return Optional.of(client + " did not die");
      }
      acts.done(List.of(), client + " was killed");
      return Optional.empty();
    }

    @Override
    public Optional<String> undo(Scene scene) {
      clients(scene).replace(index);
      return Optional.empty();
    }

    private Clients clients(Scene scene) {
      return producer ? scene.producers() : scene.consumers();
    }
  }
}
