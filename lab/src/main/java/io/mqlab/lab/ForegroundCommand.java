package io.mqlab.lab;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The user's program, on mqlab's own standard streams and in its process group. Neither it nor its
 * descendants outlive mqlab.
 */
public final class ForegroundCommand implements AutoCloseable {
  // Ctrl-C has reached the program too, and it may have a summary to print.
  private static final Duration TO_END_UNASKED = Duration.ofSeconds(2);
  private static final Duration TO_END = Duration.ofSeconds(10);

  private final ProcessWatcher watcher;
  private final Process process;

  private ForegroundCommand(ProcessWatcher watcher, Process process) {
    this.watcher = watcher;
    this.process = process;
  }

  /** Refuses a program that could not be started, so that no work is done for it first. */
  public static void check(String program) {
    String path = System.getenv().getOrDefault("PATH", "/usr/bin:/bin");
    boolean named = program.contains("/");
    Stream<File> places =
        named
            ? Stream.of(new File(program))
            : Stream.of(path.split(":", -1)).map(it -> new File(it.isEmpty() ? "." : it, program));
    if (places.noneMatch(file -> file.isFile() && file.canExecute())) {
      // What follows a space or "=" may be a secret.
      String name = program.replaceFirst("(?s)[\\s=].*", "...");
      throw new BadInputException(
          "the command '%s' is %s. No shell reads it; for one, write: -- sh -c '...'"
              .formatted(name, named ? "no executable file" : "not on the PATH"));
    }
  }

  /** {@code variables} are set over mqlab's own. */
  public static ForegroundCommand start(List<String> command, Map<String, String> variables) {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    Commands.giveUsersEnvironment(builder, variables);
    ProcessWatcher watcher = new ProcessWatcher("");
    try {
      ForegroundCommand started = new ForegroundCommand(watcher, builder.start());
      watcher.watch(List.of(started.process.toHandle()));
      return started;
    } catch (IOException e) {
      watcher.close();
      throw Io.failure("run " + command.get(0), e);
    }
  }

  public boolean ended() {
    return !process.isAlive();
  }

  /** Once it is closed. One that a signal ended has 128 and the signal's number. */
  public int exitCode() {
    return process.onExit().join().exitValue();
  }

  /** Ends what is left of it and its descendants: with SIGTERM, and then SIGKILL. */
  @Override
  public void close() {
    Set<ProcessHandle> family = new LinkedHashSet<>();
    signal(family, any -> {}, TO_END_UNASKED);
    signal(family, ProcessHandle::destroy, TO_END);
    signal(family, ProcessHandle::destroyForcibly, TO_END);
    watcher.close();
  }

  private void signal(Set<ProcessHandle> family, Consumer<ProcessHandle> signal, Duration wait) {
    family.add(process.toHandle());
    family.addAll(
        family.stream()
            .filter(ProcessHandle::isAlive)
            .flatMap(ProcessHandle::descendants)
            .toList());
    family.forEach(signal);
    // An orphan that no one reaps still counts as alive, but has no command.
    Clock.SYSTEM
        .after(wait)
        .await(
            () ->
                ended()
                    && family.stream()
                        .noneMatch(it -> it.isAlive() && it.info().command().isPresent()));
  }
}
