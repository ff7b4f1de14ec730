package io.mqlab.ability;

import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The ability to let several mqlab processes share one run's topics and groups on a running
 * cluster. Each gets the whole scenario, and asks for producers and consumers by their numbers in
 * the whole run.
 */
public interface Sharing {
  /** Refuses what would be unsafe, or misjudged, when several processes do it. */
  default void validate(Scenario scenario) {}

  /** Whether a client needs this setting of the user's in order to connect. */
  boolean neededToConnect(Setting setting);

  /** Whatever makes delivery prompt, as {@code scope.key}. */
  default Map<String, String> promptDelivery() {
    return Map.of();
  }

  /** The settings for the small topic on which the processes keep in step. */
  default Settings controlSettings(Settings users) {
    List<Setting> settings = new ArrayList<>(users.all());
    settings.removeIf(it -> !neededToConnect(it));
    for (Map.Entry<String, String> prompt : promptDelivery().entrySet()) {
      String[] parts = prompt.getKey().split("\\.", 2);
      settings.add(new Setting(Scope.parse(parts[0]), parts[1], prompt.getValue(), "mqlab", false));
    }
    return new Settings(List.copyOf(settings));
  }

  /**
   * Reaches the cluster, within 10 s.
   *
   * @throws Absent for a participant, if the owner's topics are not there
   */
  Shared connect(Scenario scenario, Target.Running target, String runName, Role role);

  /** What a session does with the run's topics and groups. */
  enum Role {
    /** The run's only process makes them, and removes them. */
    SOLE,
    /** Makes them and leaves them, as on a started cluster that is thrown away whole. */
    KEEPER,
    /** One process of several makes them, and removes them. */
    OWNER,
    /** The others make nothing and remove nothing. */
    PARTICIPANT;

    public boolean shared() {
      return this == OWNER || this == PARTICIPANT;
    }

    public boolean removes() {
      return this == SOLE || this == OWNER;
    }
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
