package io.mqlab.ability.clean;

import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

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
  private final String borrowed;
  private boolean beating;
  private boolean mayBeStored;

  public Heartbeat(Scenario scenario, String runName, Store store) {
    this.store = store;
    this.name =
        runName + "-alive-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    this.borrowed = scenario.topics() instanceof Topics.Existing topic ? topic.name() : "";
    // The session through which shards talk lives beside one that has the run's own name.
    this.beating =
        !scenario.startsCluster()
            && RunNames.runOf(runName, "").filter(runName::equals).isPresent();
  }

  /** Writes the first beat before it returns. */
  public void start() {
    if (beat()) {
      Daemons.start(
          "heartbeat",
          () -> {
            do {
              Clock.SYSTEM.after(INTERVAL).sleep();
            } while (beat());
          });
    }
  }

  /** Leaves the last beat, by which {@code clean} can judge whatever else is left. */
  public synchronized void stop() {
    beating = false;
  }

  /** For a process that leaves nothing. */
  public synchronized void erase() {
    stop();
    if (mayBeStored) {
      store.erase(name);
    }
  }

  private synchronized boolean beat() {
    beating = beating && store.write(name, HeartbeatValue.now(borrowed).text());
    mayBeStored |= beating;
    return beating;
  }
}
