package io.mqlab.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  // It reads the program's id from a pipe that only mqlab holds, and then waits. If the pipe closes
  // with no further line, mqlab has died. Each generation is frozen before its children are looked
  // up, so that none is born or orphaned unseen.
  private static final String WATCHER =
      """
      read -r found || exit
      read -r _ && exit
      parents() {
        [ -d /proc/self ] || { ps -A -o pid= -o ppid=; return; }
        for file in /proc/[0-9]*/stat; do
          read -r stat <"$file" && rest=${stat##*) } && rest=${rest#* } && echo "${stat%% *} ${rest%% *}"
        done
      }
      children() {
        parents | while read -r pid parent; do
          case " $found " in *" $parent "*) printf '%s ' "$pid" ;; esac
        done
      }
      all=
      while [ -n "$found" ]; do
        kill -s STOP $found
        all="$all $found"
        found=$(children)
      done
      kill -s KILL $all
      """;

  private final Process watcher;
  private final Process process;

  private ForegroundCommand(Process watcher, Process process) {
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

  /** {@code variables} are set over mqlab's own; an empty value removes one. */
  public static ForegroundCommand start(List<String> command, Map<String, String> variables) {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().putAll(variables);
    variables.keySet().forEach(name -> builder.environment().remove(name, ""));
    ProcessBuilder watching =
        Commands.builder(Commands.script(WATCHER, List.of()))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    Process watcher = Io.attempt("run sh", watching::start);
    try {
      ForegroundCommand started = new ForegroundCommand(watcher, builder.start());
      started.tellWatcher(Long.toString(started.process.pid()));
      return started;
    } catch (IOException e) {
      watcher.destroyForcibly();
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
    tellWatcher("ended");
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

  private void tellWatcher(String line) {
    try {
      watcher.getOutputStream().write((line + "\n").getBytes(UTF_8));
      watcher.getOutputStream().flush();
    } catch (IOException killedBySomeoneElse) {
      // The program then outlives only a SIGKILL of mqlab.
    }
  }
}
