package io.mqlab.api.broker;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The ability to see who leads the first partition of the first topic. */
@FunctionalInterface
public interface Leaders {
  /** The newest state that any node reports; empty if none answers. It returns within seconds. */
  Optional<View> look();

  /**
   * On the user's cluster, every running broker, with or without a replica; none if it will not
   * say.
   */
  default List<String> members() {
    return look().map(View::replicas).orElse(List.of());
  }

  /**
   * On the user's cluster, the name or address of the machine on which a view's node runs. By
   * default the node's name holds it, as {@code HOST:PORT} or {@code NAME@HOST}.
   */
  default String machineOf(String node) {
    return node.replaceFirst(".*@", "").replaceFirst(":\\d+$", "");
  }

  /**
   * The partition's replicas, by node name.
   *
   * @param leader null while there is none
   * @param staleLeaders other nodes that still call themselves the leader
   * @param whole whether every node agrees, and every replica of the run's topics is in sync
   */
  record View(
      @Nullable String leader,
      Set<String> staleLeaders,
      List<String> replicas,
      Set<String> inSync,
      boolean whole) {
    /** Of a cluster that has no such partition. */
    public static View leaderless(boolean whole) {
      return new View(null, Set.of(), List.of(), Set.of(), whole);
    }

    /**
     * For a broker whose answers carry no term or epoch: the view of most nodes.
     *
     * @param answers of the nodes that know of a leader, of so many that were asked
     */
    public static Optional<View> ofMost(List<View> answers, int asked) {
      List<String> named = answers.stream().map(View::leader).filter(Objects::nonNull).toList();
      return answers.stream()
          .max(Comparator.comparingInt(it -> Collections.frequency(named, it.leader)))
          .map(
              most -> {
                Set<String> stale = new TreeSet<>(named);
                stale.removeIf(it -> it.equals(most.leader));
                boolean whole = most.whole && named.size() == asked && stale.isEmpty();
                return new View(most.leader, stale, most.replicas, most.inSync, whole);
              });
    }
  }
}
