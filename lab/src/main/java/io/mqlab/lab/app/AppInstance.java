package io.mqlab.lab.app;

import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.Signals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One instance of the user's application. If it exits by itself, it is started again. */
public final class AppInstance implements AutoCloseable {
  private static final Duration FIRST_BACK_OFF = Duration.ofMillis(500);
  private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(4);
  // A life this long was no part of a loop of crashes.
  private static final Duration STEADY = Duration.ofSeconds(10);
  // Processes that outlast a command that ended well by this much are the application itself.
  private static final Duration LINGERING = Duration.ofSeconds(1);

  /** It ended, and mqlab did not end it. The time is that of the system's clock. */
  public record Exit(long atNanos, int code) {}

  private final String name;
  private final Shell shell;
  private final String command;
  private final Map<String, String> variables;
  private final AppLog log;
  private final List<Exit> exits = new ArrayList<>();
  private volatile @Nullable Job job;
  private CompletableFuture<Void> logged = CompletableFuture.completedFuture(null);
  private volatile Node.State state = Node.State.KILLED;
  private Deadline steadyAt = Clock.SYSTEM.unlimited();
  private Deadline restartAt = Clock.SYSTEM.unlimited();
  private Duration backOff = FIRST_BACK_OFF;
  private @Nullable Deadline lingersUntil;
  private volatile boolean wentToBackground;
  private volatile boolean ignoredStop;
  private volatile boolean killedQuickly;

  public AppInstance(
      String name, Shell shell, String command, Map<String, String> variables, AppLog log) {
    this.name = name;
    this.shell = shell;
    this.command = command;
    this.variables = variables;
    this.log = log;
  }

  public String name() {
    return name;
  }

  public Node.State state() {
    return state;
  }

  public AppLog log() {
    return log;
  }

  public synchronized List<Exit> exits() {
    return List.copyOf(exits);
  }

  /** Whether its command has ever ended, and left the work to other processes. */
  public boolean wentToBackground() {
    return wentToBackground;
  }

  /** Whether it has ever had to be killed, since SIGTERM did not end it in time. */
  public boolean ignoredStop() {
    return ignoredStop;
  }

  public List<ProcessHandle> processes() {
    Job current = job;
    return current == null ? List.of() : current.processes();
  }

  /** Notices an exit, and starts it again after a pause. Call it several times a second. */
  public synchronized void supervise() {
    if (state == Node.State.CRASHED && restartAt.passed()) {
      revive();
    }
    OptionalInt code = state == Node.State.RUNNING ? job().exitCode() : OptionalInt.empty();
    if (code.isEmpty() || killedQuickly) {
      return;
    }
    if (code.getAsInt() == 0 && !processes().isEmpty()) {
      lingersUntil =
          Objects.requireNonNullElseGet(lingersUntil, () -> Clock.SYSTEM.after(LINGERING));
      wentToBackground |= lingersUntil.passed();
      return;
    }
    exits.add(new Exit(Clock.SYSTEM.nanos(), code.getAsInt()));
    end(Node.State.CRASHED, "exited with " + code.getAsInt());
    backOff = steadyAt.passed() ? FIRST_BACK_OFF : backOff;
    restartAt = Clock.SYSTEM.after(backOff);
    backOff = backOff.compareTo(LONGEST_BACK_OFF) < 0 ? backOff.multipliedBy(2) : backOff;
  }

  /** Starts it, or lets it go on after a pause. */
  public synchronized void revive() {
    if (state == Node.State.PAUSED) {
      job().signal("CONT");
      log.note("resumed");
    } else if (state != Node.State.RUNNING) {
      log.note("started");
      Job started = shell.startService(command, variables);
      job = started;
      logged =
          CompletableFuture.runAsync(
              () -> log.copy(started.output()), task -> Daemons.start(name, task));
      lingersUntil = null;
      killedQuickly = false;
      steadyAt = Clock.SYSTEM.after(STEADY);
    }
    state = Node.State.RUNNING;
  }

  /**
   * Sends SIGKILL, from any thread, to the processes that it has now. Finding them later would take
   * longer than many a piece of work. {@link #kill} must follow.
   */
  public Runnable quickKill() {
    List<ProcessHandle> known = processes();
    return () -> {
      killedQuickly = true;
      known.forEach(ProcessHandle::destroyForcibly);
    };
  }

  /** Says whether it was alive, and is no longer. */
  public synchronized boolean kill() {
    boolean alive = killedQuickly || !processes().isEmpty();
    return end(Node.State.KILLED, "killed") && alive;
  }

  public synchronized boolean pause() {
    if (state != Node.State.RUNNING || processes().isEmpty()) {
      return false;
    }
    state = Node.State.PAUSED;
    log.note("paused");
    // Again and again, since one of its processes may have been forking.
    return Clock.SYSTEM
        .after(Signals.TAKE_EFFECT)
        .await(
            () -> {
              job().signal("STOP");
              return processes().stream().allMatch(it -> Signals.frozen(it.pid()));
            });
  }

  /** Sends SIGTERM to all its processes, and says whether there were any. */
  public synchronized boolean askToStop() {
    if (processes().isEmpty()) {
      state = Node.State.STOPPED;
      return false;
    }
    state = Node.State.STOPPED;
    log.note("sent SIGTERM");
    job().signal("TERM");
    job().signal("CONT");
    return true;
  }

  /** After {@link #askToStop}: says whether it ended in time, and kills it if it did not. */
  public boolean awaitStop(Deadline deadline, BooleanSupplier giveUp) {
    deadline.await(Duration.ofMillis(100), () -> processes().isEmpty() || giveUp.getAsBoolean());
    synchronized (this) {
      boolean ended = processes().isEmpty();
      ignoredStop |= !ended && deadline.passed();
      end(Node.State.STOPPED, ended ? "stopped" : "killed, since it did not stop");
      return ended;
    }
  }

  @Override
  public synchronized void close() {
    try (log) {
      end(state, "killed");
      state = Node.State.KILLED;
    }
  }

  /** Kills what is left of it, and lets its last words reach the log. */
  private boolean end(Node.State next, String note) {
    state = next;
    Job ending = job;
    if (ending == null) {
      return true;
    }
    boolean gone = ending.kill();
    job = null;
    Clock.SYSTEM.after(Duration.ofSeconds(1)).await(logged::isDone);
    log.note(note);
    return gone;
  }

  private Job job() {
    return Objects.requireNonNull(job);
  }
}
