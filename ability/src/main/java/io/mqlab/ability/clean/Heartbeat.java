package io.mqlab.ability.clean;

import io.mqlab.ability.Sharing;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * A line that a process keeps rewriting on the user's cluster. Neither traffic nor consumers tell a
 * live run from a killed one, since a live one may have neither. A run goes on without it if need
 * be, and what it leaves is then in doubt.
 */
public final class Heartbeat {
  public static final Duration INTERVAL = Duration.ofSeconds(3);

  /** Where a broker keeps it. Neither method throws, or waits for more than a few seconds. */
  public interface Store {
    /** Returns false if it never will succeed, as when access is denied. */
    boolean write(String name, String text);

    void erase(String name);
  }

  private final Store store;
  private final String name;
  private final String existingTopic;
  private boolean running;
  private boolean mayBeStored;

  public Heartbeat(Scenario scenario, String runName, Store store) {
    this.store = store;
    this.name =
        runName + "-alive-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    this.existingTopic = scenario.topics() instanceof Topics.Existing topic ? topic.name() : "";
    // The shards' control session lives beside one that has the run's own name.
    this.running =
        !scenario.startsCluster()
            && RunNames.runOf(runName, "").filter(runName::equals).isPresent();
  }

  /** Writes the first value before it returns. */
  public void start() {
    if (write()) {
      Daemons.start(
          "heartbeat",
          () -> {
            do {
              Clock.SYSTEM.after(INTERVAL).sleep();
            } while (write());
          });
    }
  }

  /** Leaves the last value, by which {@code clean} can judge whatever else is left. */
  public synchronized void stop() {
    running = false;
  }

  /** For a process that leaves nothing. */
  public synchronized void erase() {
    stop();
    if (mayBeStored) {
      store.erase(name);
    }
  }

  /**
   * Ends a session: removes what its role must, and erases the heartbeat unless something stays.
   *
   * @param remove returns the names of whatever it had to leave
   */
  public void finish(Sharing.Role role, Supplier<List<String>> remove) {
    stop();
    List<String> left = role.removes() ? remove.get() : List.of();
    if (!left.isEmpty()) {
      throw new CannotRunException(
          "could not remove the %s. Run 'mqlab clean URL' when the cluster allows."
              .formatted(Words.list(left)));
    }
    if (role != Sharing.Role.KEEPER) {
      erase();
    }
  }

  private synchronized boolean write() {
    running = running && store.write(name, HeartbeatValue.now(existingTopic).text());
    mayBeStored |= running;
    return running;
  }
}
