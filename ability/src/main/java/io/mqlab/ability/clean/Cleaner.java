package io.mqlab.ability.clean;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import java.time.Duration;
import java.util.List;

/**
 * Lists and removes what runs have made on a cluster. It does not judge which of them have ended:
 * their {@link Heartbeat}s show that.
 */
public interface Cleaner extends AutoCloseable {
  /**
   * All that has exactly a name that a run would give it, in an order in which it can be removed.
   *
   * @throws io.mqlab.api.CannotRunException if the cluster will not say
   */
  List<Item> list();

  /**
   * Removes one thing, if it is still there.
   *
   * @throws io.mqlab.api.CannotRunException with the cause
   */
  void remove(Item item);

  /** For how long after a client's death the broker may make its things anew. */
  default Duration settlingTime() {
    return Duration.ZERO;
  }

  @Override
  void close();

  /** A broker's ability to make one. */
  @FunctionalInterface
  interface Factory {
    /** Reaches the cluster within 10 s. Only the scenario's settings and management URL count. */
    Cleaner open(Scenario scenario, Target.Running target);
  }

  /**
   * One thing on the cluster.
   *
   * @param run as {@link RunNames} gives it
   * @param kind the broker's word, such as "topic"
   * @param inUse whether the broker counts a consumer on it
   * @param heartbeats if it holds a heartbeat, the text of that
   */
  record Item(String run, String kind, String name, boolean inUse, List<String> heartbeats) {
    public Item(String run, String kind, String name) {
      this(run, kind, name, false, List.of());
    }

    @Override
    public String toString() {
      return kind + " " + name;
    }
  }
}
