package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.cluster.Damage;
import io.mqlab.lab.cluster.Node;
import io.mqlab.result.compare.Series.State;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A node on one of the user's machines. If the machine is lost, the node counts as crashed. */
class RemoteNode implements Node {
  private static final Duration UNLIMITED = Duration.ofDays(365);

  final AgentConnection remote;

  RemoteNode(AgentConnection remote) {
    this.remote = remote;
  }

  @Override
  public String name() {
    return remote.host.node();
  }

  @Override
  public State state() {
    return remote.lost().isPresent() ? State.CRASHED : remote.status().state();
  }

  @Override
  public Optional<String> crash() {
    return remote.lost().or(() -> Optional.ofNullable(remote.status().crash()));
  }

  @Override
  public boolean kill() {
    return act(Agent.Act.KILL);
  }

  @Override
  public boolean pause() {
    return act(Agent.Act.PAUSE);
  }

  @Override
  public boolean stop(BooleanSupplier giveUp) {
    CompletableFuture<Boolean> stopped = Parallel.ask(() -> act(Agent.Act.STOP));
    Clock.SYSTEM.after(UNLIMITED).await(() -> stopped.isDone() || giveUp.getAsBoolean());
    // Said again, in case it overtook the stop.
    while (!stopped.isDone()) {
      act(Agent.Act.GIVE_UP);
      Clock.SYSTEM.after(Duration.ofSeconds(1)).await(stopped::isDone);
    }
    return Parallel.join(stopped);
  }

  @Override
  public void useRelease(boolean upgraded) {
    act(upgraded ? Agent.Act.UPGRADE : Agent.Act.ROLL_BACK);
  }

  @Override
  public Optional<String> damage(Damage damage, long seed) {
    return Optional.of(remote.agent.damage(damage, seed)).filter(harm -> !harm.isEmpty());
  }

  @Override
  public void replaceDisk() {
    act(Agent.Act.REPLACE_DISK);
  }

  @Override
  public void loseUnsyncedWrites() {
    act(Agent.Act.LOSE_UNSYNCED_WRITES);
  }

  @Override
  public boolean fillDisk() {
    return act(Agent.Act.FILL_DISK);
  }

  @Override
  public void freeDisk() {
    act(Agent.Act.FREE_DISK);
  }

  @Override
  public void revive() {
    act(Agent.Act.REVIVE);
  }

  final boolean act(Agent.Act act) {
    try {
      Agent.Outcome outcome = remote.agent.act(act);
      remote.update(outcome.status());
      return outcome.done();
    } catch (CannotRunException e) {
      if (remote.lost().isEmpty()) {
        throw e;
      }
      return false;
    }
  }
}
