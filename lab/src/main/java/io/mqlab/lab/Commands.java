package io.mqlab.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Daemons;
import io.mqlab.api.Io;
import io.mqlab.api.deploy.NodePlan;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The one way to run a program to its end. Arguments are never interpreted by a shell. */
public final class Commands {
  /** The property in which the launcher keeps the user's {@code LC_ALL}. */
  public static final String USERS_LOCALE = "mqlab.locale";

  private static final Duration QUICK = Duration.ofSeconds(20);
  // An ordinary user's PATH often lacks the folders that hold `ip`.
  private static final List<String> SYSTEM_FOLDERS = List.of("/usr/sbin", "/sbin");

  // With no PID namespace, a watcher ties the program's life to mqlab's: it waits on a pipe that
  // only mqlab holds, and kills the program when that closes. It is orphaned at once, so that
  // pausing the program's children leaves it awake.
  private static final String TIED_TO_MQLAB =
      "exec 3<&0; ( (trap '' HUP TERM; read -r _ <&3; kill -s KILL $$) >/dev/null 2>&1 & );"
          + " exec \"$@\" </dev/null 3<&-";

  private Commands() {}

  /** How a program ended, and what it printed on either stream. */
  public record Output(int exitCode, String text) {
    public boolean succeeded() {
      return exitCode == 0;
    }
  }

  public static Output run(List<String> command) {
    return run(command, QUICK);
  }

  public static Output run(List<String> command, Duration longest) {
    return run(builder(command), command, longest);
  }

  /** For work before a run, which has nothing to heal: Ctrl-C ends it. */
  public static Output runInForeground(List<String> command, Duration longest) {
    return run(new ProcessBuilder(command), command, longest);
  }

  private static Output run(ProcessBuilder builder, List<String> command, Duration longest) {
    try {
      Process process = builder.redirectErrorStream(true).start();
      process.getOutputStream().close();
      FutureTask<byte[]> printed = new FutureTask<>(process.getInputStream()::readAllBytes);
      Daemons.start("output", printed);
      try {
        if (!process.waitFor(longest.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new CannotRunException(command.get(0) + " did not finish in time.");
        }
      } finally {
        if (process.isAlive()) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
        }
      }
      byte[] text = printed.get(QUICK.toMillis(), TimeUnit.MILLISECONDS);
      return new Output(process.exitValue(), new String(text, UTF_8).strip());
    } catch (IOException | ExecutionException | TimeoutException e) {
      throw new CannotRunException("cannot run " + command.get(0) + ": " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CannotRunException("interrupted while running " + command.get(0), e);
    }
  }

  /** Starts a program with pipes to it. It ignores no signal that mqlab does not. */
  public static Process start(List<String> command) {
    return Io.attempt("run " + command.get(0), new ProcessBuilder(command)::start);
  }

  /**
   * Runs a long program in a folder, with all that it prints going to a file.
   *
   * @return its exit code; empty if it was killed because {@code stop} came true
   */
  public static OptionalInt runUntil(
      List<String> command, Path folder, Path output, BooleanSupplier stop) {
    try {
      Process process =
          builder(tiedToMqlab(command))
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      try {
        while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
          if (stop.getAsBoolean()) {
            return OptionalInt.empty();
          }
        }
        return OptionalInt.of(process.exitValue());
      } finally {
        process.destroyForcibly().waitFor(QUICK.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (IOException e) {
      throw new CannotRunException("cannot run " + command.get(0) + ": " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CannotRunException("interrupted while running " + command.get(0), e);
    }
  }

  /** The program, to be killed when mqlab ends, however that happens. */
  public static List<String> tiedToMqlab(List<String> command) {
    return script(TIED_TO_MQLAB, command);
  }

  /** Runs a program that is expected to succeed. */
  public static void require(List<String> command) {
    require(command, QUICK);
  }

  public static void require(List<String> command, Duration longest) {
    Output output = run(command, longest);
    if (!output.succeeded()) {
      throw new CannotRunException(String.join(" ", command) + " failed: " + output.text());
    }
  }

  /**
   * A builder for a program that Ctrl-C does not reach. Terminals and timeout(1) signal a whole
   * process group, and only mqlab may decide when nodes stop. An ignored signal stays ignored
   * across exec.
   */
  public static ProcessBuilder builder(List<String> command) {
    return new ProcessBuilder(script("trap '' INT TERM HUP; exec \"$@\"", command));
  }

  /**
   * The program with its stop signal in force again, in a session that a terminal's signals miss.
   */
  public static List<String> inOwnSession(List<String> command, NodePlan.StopSignal stop) {
    // The shell stands between, since env would take a path that holds "=" for a variable.
    return join(
        List.of(locate("setsid"), locate("env"), "--default-signal=" + stop.name()),
        script("exec \"$@\"", command));
  }

  /** Whether this machine has what {@link #inOwnSession} needs. */
  public static boolean hasSessions() {
    return find("setsid").isPresent()
        && run(inOwnSession(List.of("true"), NodePlan.StopSignal.TERM)).succeeded();
  }

  /** For a program of the user's: the environment that mqlab was given, and these over it. */
  public static void giveUsersEnvironment(ProcessBuilder builder, Map<String, String> variables) {
    Map<String, String> environment = builder.environment();
    // The launcher has changed this for the JVM's sake.
    Optional.ofNullable(System.getProperty(USERS_LOCALE))
        .ifPresent(locale -> environment.put("LC_ALL", locale));
    environment.remove("LC_ALL", "");
    environment.putAll(variables);
  }

  /** Through sudo, unless this is root already, as the first process of a run's namespaces is. */
  public static List<String> asRoot(List<String> command) {
    return new UnixSystem().getUid() == 0 ? command : join(List.of("sudo", "-n", "--"), command);
  }

  /** A fixed shell script, with the arguments passed beside it as data. */
  public static List<String> script(String script, List<String> arguments) {
    return join(List.of("/bin/sh", "-c", script, "sh"), arguments);
  }

  public static List<String> join(List<String> head, List<String> tail) {
    return Stream.concat(head.stream(), tail.stream()).toList();
  }

  public static Optional<String> find(String program) {
    String path = System.getenv().getOrDefault("PATH", "");
    return Stream.concat(Stream.of(path.split(File.pathSeparator)), SYSTEM_FOLDERS.stream())
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst();
  }

  public static String locate(String program) {
    return find(program)
        .orElseThrow(() -> new CannotRunException("the program '" + program + "' is missing."));
  }
}
