package io.mqlab.lab.cluster;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Io;
import io.mqlab.api.deploy.NodeData;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.LocalHost;
import io.mqlab.result.compare.Series.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node's server, as a child process. It and its children are only ever signalled by id. */
public final class NodeProcess implements Server {

  private static final Duration GRACE_TIME = Duration.ofSeconds(90);

  private final ServerPlan plans;
  private final LocalHost host;
  private final NodeLog log;
  private final Clock clock;
  private final List<Process> companions = new ArrayList<>();
  private NodePlan plan;
  private @Nullable Process process;
  private State state = State.KILLED;
  private @Nullable String lastCrash;
  private @Nullable String crashBeforeDamage;
  private int diskFillers;

  public NodeProcess(ServerPlan plans, LocalHost host, NodeLog log, Clock clock) {
    this.plans = plans;
    this.plan = plans.first();
    this.host = host;
    this.log = log;
    this.clock = clock;
  }

  @Override
  public String name() {
    return plans.name();
  }

  @Override
  public synchronized State state() {
    if (process != null
        && !process.isAlive()
        && (state == State.RUNNING || state == State.PAUSED)) {
      state = State.CRASHED;
      lastCrash = diskFillers > 0 ? lastCrash : lastError();
    }
    return state;
  }

  @Override
  public synchronized Optional<ProcessHandle> handle() {
    return Optional.ofNullable(process).filter(Process::isAlive).map(Process::toHandle);
  }

  @Override
  public synchronized Optional<String> crash() {
    state();
    return Optional.ofNullable(lastCrash);
  }

  @Override
  public synchronized boolean kill() {
    State before = state();
    state = State.KILLED;
    Process victim = process;
    if (victim == null) {
      return false;
    }
    List<ProcessHandle> children = family().skip(1).toList();
    victim.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    return clock.after(Signals.TAKE_EFFECT).await(() -> !victim.isAlive())
        && (before == State.RUNNING || before == State.PAUSED);
  }

  @Override
  public synchronized boolean pause() {
    if (state() != State.RUNNING) {
      return false;
    }
    // The parent goes first, so that it starts no child unseen.
    signal("STOP", family().limit(1));
    signal("STOP", family().skip(1));
    state = State.PAUSED;
    return clock
        .after(Signals.TAKE_EFFECT)
        .await(() -> Signals.frozen(Objects.requireNonNull(process).pid()));
  }

  @Override
  public boolean stop(BooleanSupplier giveUp) {
    synchronized (this) {
      if (state() != State.RUNNING) {
        return false;
      }
      state = State.STOPPED;
      signal(plan.stopSignal().name(), family().limit(1));
    }
    clock.after(GRACE_TIME).await(() -> handle().isEmpty() || giveUp.getAsBoolean());
    boolean ended = handle().isEmpty();
    if (!ended) {
      kill();
    }
    return ended;
  }

  @Override
  public synchronized void useRelease(boolean upgraded) {
    plan = upgraded ? plans.upgraded() : plans.first();
  }

  @Override
  public Optional<String> damage(Damage damage, long seed) {
    NodeData data = Objects.requireNonNull(plans.data());
    synchronized (this) {
      crashBeforeDamage = lastCrash;
    }
    Optional<String> harm =
        new DataFolder(host.directory().resolve(data.folder()), data.messageFiles())
            .suffer(damage, new Random(seed));
    if (damage == Damage.WIPE) {
      setUp(data.format(), clock.after(GRACE_TIME));
    }
    return harm;
  }

  @Override
  public void replaceDisk() {
    synchronized (this) {
      kill();
      lastCrash = crashBeforeDamage;
    }
    damage(Damage.WIPE, 0);
  }

  @Override
  public void loseUnsyncedWrites() {
    host.volume().orElseThrow().loseUnsyncedWrites();
  }

  @Override
  public synchronized boolean fillDisk() {
    state();
    return diskFillers++ > 0 || host.volume().orElseThrow().fill();
  }

  @Override
  public synchronized void freeDisk() {
    kill();
    if (--diskFillers == 0) {
      host.volume().orElseThrow().free();
    }
  }

  @Override
  public synchronized void revive() {
    State before = state();
    if (before == State.PAUSED) {
      signal("CONT", family());
    } else if (before != State.RUNNING) {
      process =
          spawn(plan.server(), Optional.of(plan.stopSignal()).filter(any -> plans.stoppable()));
    }
    state = State.RUNNING;
  }

  @Override
  public void start(Deadline deadline) {
    setUp(plans.first().setup(), deadline);
    synchronized (this) {
      plan.companions().forEach(command -> companions.add(spawn(command, Optional.empty())));
    }
    revive();
  }

  private void setUp(List<List<String>> commands, Deadline deadline) {
    for (List<String> command : commands) {
      Process setup = spawn(command, Optional.empty());
      if (!deadline.await(() -> !setup.isAlive())) {
        setup.destroyForcibly();
        throw new CannotRunException("setting up " + name() + " took too long. See " + log.shown());
      }
      if (setup.exitValue() != 0) {
        throw new CannotRunException("setting up " + name() + " failed: " + lastError());
      }
    }
  }

  @Override
  public synchronized void end() {
    kill();
    companions.forEach(Process::destroyForcibly);
  }

  @Override
  public String lastError() {
    return log.lastError();
  }

  private synchronized Process spawn(List<String> command, Optional<NodePlan.StopSignal> stop) {
    ProcessBuilder builder =
        host.builder(command, stop)
            .directory(host.directory().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.path().toFile()));
    // These are meant for mqlab, and would change a server unseen.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    builder.environment().putAll(plan.environment());
    plan.environment().forEach((name, unused) -> builder.environment().remove(name, ""));
    return Io.attempt("start " + name(), builder::start);
  }

  private Stream<ProcessHandle> family() {
    return handle().stream().flatMap(Signals::family);
  }

  private static void signal(String name, Stream<ProcessHandle> processes) {
    List<ProcessHandle> living = processes.toList();
    if (!living.isEmpty()) {
      Commands.run(Signals.command(name, living));
    }
  }
}
