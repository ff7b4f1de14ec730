package io.mqlab.ability;

import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;

/**
 * The ability to let several mqlab processes share one run's topics and groups on a running
 * cluster. Each gets the whole scenario, and asks for producers and consumers by their numbers in
 * the whole run.
 */
public interface Sharing {
  /** Refuses what would be unsafe, or misjudged, when several processes do it. */
  default void validate(Scenario scenario) {}

  /**
   * The settings for a small topic on which the processes talk to each other: those of the user's
   * that it takes to connect, and whatever makes delivery prompt.
   */
  Settings controlSettings(Settings users);

  /**
   * Reaches the cluster, within 10 s.
   *
   * @throws Absent for a guest, if the owner's topics are not there
   */
  Shared connect(Scenario scenario, Target.Running target, String runName, Role role);

  /** A process's part in the run. */
  enum Role {
    /** Makes the topics and groups, and removes them. */
    OWNER,
    /** Makes nothing and removes nothing. */
    PARTICIPANT
  }

  /** A session whose groups have members in other processes too. */
  interface Shared extends MessageSession {
    /**
     * In place of {@link #joined}: whether this process's members are ready for the first message.
     *
     * @param here how many members the group has in this process
     * @param everywhere how many it has in all
     */
    boolean settled(int group, int here, int everywhere);

    /** Makes {@link #close} leave everything in place, since another process may be using it. */
    void keep();
  }

  /** The owner has not made the topics yet, or has removed them. */
  final class Absent extends RuntimeException {}
}
