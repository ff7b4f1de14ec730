package io.mqlab.lab.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.Signals;
import io.mqlab.lab.host.ResourceUsage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server that the user runs, which is stopped and started only by the user's own commands. */
final class UsersService {
  private static final Duration COMMAND_TIME = Duration.ofMinutes(5);
  private static final Duration STOP_TIME = Duration.ofSeconds(90);
  private static final Duration START_TIME = Duration.ofSeconds(30);
  private static final int STARTS = 4;
  // A server that a command leaves running must hold none of the agent's pipes.
  private static final String DETACHED =
      "log=$1; shift; exec setsid -w \"$@\" </dev/null >\"$log\" 2>&1";
  // After a reboot the ids would be those of other processes.
  private static final String CONTINUE =
      "[ \"$(cat /proc/sys/kernel/random/boot_id)\" = \"$1\" ] || exit 0; shift; kill -s CONT"
          + " \"$@\"; :";

  private final Hosts.Service commands;
  private final UndoLog undo;
  private final Path folder;
  private final List<Runnable> undoEntries = new ArrayList<>();
  private List<ProcessHandle> paused = List.of();
  // These are read without the lock, which a slow command holds.
  private volatile Set<Integer> closedPorts = Set.of();
  private volatile Node.State state = Node.State.RUNNING;
  private volatile @Nullable String crash;

  UsersService(Hosts.Service commands, UndoLog undo, Path folder) {
    this.commands = commands;
    this.undo = undo;
    this.folder = folder;
  }

  /** A supervisor may start a killed server again by itself. */
  Node.State state() {
    return state == Node.State.KILLED && listensAgain() ? Node.State.RUNNING : state;
  }

  /** Why it did not come back, if it did not. */
  @Nullable String crash() {
    return crash;
  }

  synchronized boolean kill() {
    if (state != Node.State.RUNNING && state != Node.State.PAUSED) {
      return false;
    }
    List<ProcessHandle> family = family();
    Set<Integer> before = goDown(Node.State.KILLED);
    signal("KILL", family);
    return Clock.SYSTEM.after(Signals.TAKE_EFFECT).await(() -> closedAny(before));
  }

  synchronized boolean pause() {
    if (state != Node.State.RUNNING) {
      return false;
    }
    paused = family();
    List<String> ids = paused.stream().map(it -> String.valueOf(it.pid())).toList();
    undoEntries.add(
        undo.add(
            "wake the service",
            Commands.asRoot(Commands.script(CONTINUE, Commands.join(List.of(bootId()), ids)))));
    state = Node.State.PAUSED;
    signal("STOP", paused);
    return Clock.SYSTEM.after(Signals.TAKE_EFFECT).await(() -> Signals.frozen(paused.get(0).pid()));
  }

  /** A command's success proves nothing, so some port must be seen to close. It never kills. */
  synchronized boolean stop(BooleanSupplier giveUp) {
    if (state != Node.State.RUNNING) {
      return false;
    }
    Optional<ProcessHandle> server =
        commands.pid().isEmpty() ? Optional.empty() : Optional.of(family().get(0));
    Set<Integer> before = goDown(Node.State.STOPPED);
    run("stop-command", serialized(commands.stop()));
    BooleanSupplier stopped =
        () -> closedAny(before) && server.filter(ProcessHandle::isAlive).isEmpty();
    Clock.SYSTEM.after(STOP_TIME).await(() -> stopped.getAsBoolean() || giveUp.getAsBoolean());
    return stopped.getAsBoolean();
  }

  /** The notes stay until it is seen to be back, so that the end of the run tries once more. */
  synchronized void revive() {
    if (state == Node.State.PAUSED) {
      signal("CONT", paused);
    } else if (state == Node.State.KILLED || state == Node.State.STOPPED) {
      crash = start().orElse(null);
    }
    state = crash == null ? Node.State.RUNNING : Node.State.CRASHED;
    if (crash == null) {
      undoEntries.forEach(Runnable::run);
      undoEntries.clear();
    }
  }

  /** Returns why it did not. The first start may fail while the old server is still ending. */
  private Optional<String> start() {
    String outcome = "";
    for (int attempt = 0; attempt < STARTS; attempt++) {
      try {
        run("start-command", serialized(commands.start()));
        outcome = "the start-command succeeded.";
      } catch (CannotRunException e) {
        outcome = String.valueOf(e.getMessage());
      }
      if (closedPorts.isEmpty() || Clock.SYSTEM.after(START_TIME).await(this::listensAgain)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        "its service does not listen again, so look at it now. At the last try, "
            + outcome.replaceFirst("\\.$", ""));
  }

  private Set<Integer> goDown(Node.State how) {
    undoEntries.add(undo.add("start the service again", serialized(commands.start())));
    closedPorts = Set.of();
    state = how;
    return ResourceUsage.listeningPorts();
  }

  /** A stop that outlives the agent must end before the start that undoes it begins. */
  private List<String> serialized(List<String> command) {
    return Commands.join(
        List.of(
            "flock",
            "--close",
            "--timeout",
            String.valueOf(COMMAND_TIME.toSeconds()),
            folder.resolve("command.lock").toString()),
        command);
  }

  private boolean closedAny(Set<Integer> before) {
    Set<Integer> closed = new HashSet<>(before);
    closed.removeAll(ResourceUsage.listeningPorts());
    closedPorts = closed;
    return !closed.isEmpty();
  }

  /** Any one will do, since some ports are new at every start. */
  private boolean listensAgain() {
    return !Collections.disjoint(closedPorts, ResourceUsage.listeningPorts());
  }

  /** Never one of the agent's own ancestors, such as sshd or init. */
  private List<ProcessHandle> family() {
    String printed = run("pid-command", commands.pid());
    return Optional.of(printed)
        .filter(it -> it.matches("[1-9]\\d{0,8}") && !it.equals("1"))
        .flatMap(it -> ProcessHandle.of(Long.parseLong(it)))
        .map(it -> Signals.family(it).toList())
        .filter(family -> !family.contains(ProcessHandle.current()))
        .orElseThrow(
            () ->
                new CannotRunException(
                    ("the pid-command must print the id of the running server, and nothing else."
                            + " It printed '%s'.")
                        .formatted(printed.replaceAll("\\s+", " "))));
  }

  private String run(String name, List<String> command) {
    try {
      Path log = Files.createTempFile(folder, name, ".log");
      Commands.Output ended =
          Commands.runInForeground(
              Commands.script(DETACHED, Commands.join(List.of(log.toString()), command)),
              COMMAND_TIME);
      String printed = new String(Files.readAllBytes(log), UTF_8).strip();
      if (!ended.succeeded()) {
        throw new CannotRunException(
            "the %s exited with %s: %s."
                .formatted(
                    name,
                    ended.exitCode(),
                    printed.lines().reduce("it said nothing", (earlier, last) -> last)));
      }
      return printed;
    } catch (IOException e) {
      throw Io.failure("run the " + name, e);
    }
  }

  private static void signal(String name, List<ProcessHandle> processes) {
    Commands.run(Commands.asRoot(Signals.command(name, processes)));
  }

  private static String bootId() {
    return Io.attempt(
        "read the boot id",
        () -> Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
  }
}
