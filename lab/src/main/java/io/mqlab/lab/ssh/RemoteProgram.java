package io.mqlab.lab.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.Commands;
import io.mqlab.lab.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;

/** A program on a host, with pipes to it. */
public final class RemoteProgram implements AutoCloseable {
  private static final Duration START_TIME = Duration.ofSeconds(90);
  private static final int LINES_KEPT = 12;
  private static final String BEGUN = "mqlab-begun";

  // ssh hands its command to the user's login shell, so this is the only one that it is ever given.
  // The words follow on standard input, a line each. Every login shell reads these quotes alike.
  private static final String READ_WORDS =
      "exec /bin/sh -c 'while IFS= read -r w && [ -n \"$w\" ]; do w=$(printf %b \"$w\"); w=${w#x};"
          + " set -- \"$@\" \"${w%x}\"; done; echo; echo "
          + BEGUN
          + "; exec \"$@\"' sh";

  // Ctrl-C must not reach ssh, since mqlab then still has the hosts to heal.
  private static final String DETACHED =
      "if command -v setsid >/dev/null; then exec setsid \"$@\"; fi; set -m; \"$@\" <&0 & wait $!";

  private final SshHost host;
  private final Process ssh;
  private final Deque<String> errorLines = new ArrayDeque<>();
  private final CompletableFuture<Void> errorsRead;

  private RemoteProgram(SshHost host, Process ssh) {
    this.host = host;
    this.ssh = ssh;
    this.errorsRead = Parallel.begin(this::listen);
  }

  static RemoteProgram start(SshHost host, List<String> ssh, List<String> command) {
    List<String> whole = Commands.join(ssh, List.of("--", host.name(), READ_WORDS));
    RemoteProgram program =
        new RemoteProgram(host, Commands.start(Commands.script(DETACHED, whole)));
    boolean begun =
        Parallel.ask(() -> program.begin(command))
            .completeOnTimeout(false, START_TIME.toSeconds(), TimeUnit.SECONDS)
            .join();
    if (!begun) {
      try (program) {
        String error = program.errorOutput();
        throw new CannotRunException("cannot log in to " + host + ": " + error + hint(error));
      }
    }
    return program;
  }

  /** Its standard input. */
  public OutputStream input() {
    return ssh.getOutputStream();
  }

  /** Its standard output. */
  public InputStream output() {
    return ssh.getInputStream();
  }

  public void endInput() {
    IOUtils.closeQuietly(input());
  }

  /** Its exit code, which is 255 if SSH failed; empty if it has not ended in time. */
  public OptionalInt awaitEnd(Duration longest) {
    return Clock.SYSTEM.after(longest).await(() -> !ssh.isAlive())
        ? OptionalInt.of(ssh.exitValue())
        : OptionalInt.empty();
  }

  /** Ends its input, expects it to succeed, and returns its standard output. */
  public String finish(Duration longest) {
    CompletableFuture<String> printed = Parallel.ask(this::readOutput);
    endInput();
    OptionalInt exitCode = awaitEnd(longest);
    if (exitCode.orElse(-1) != 0) {
      throw new CannotRunException(
          "a command on "
              + host
              + (exitCode.isEmpty() ? " did not finish in time." : " failed: " + errorOutput()));
    }
    return printed.join();
  }

  /** The last that it, or SSH, wrote to standard error, on one line. */
  public String errorOutput() {
    Clock.SYSTEM.after(Duration.ofSeconds(1)).await(errorsRead::isDone);
    synchronized (errorLines) {
      return errorLines.isEmpty()
          ? "it said nothing."
          : String.join(" ", errorLines).replaceFirst("(?<!\\.)$", ".");
    }
  }

  /** Ends the session, which the program sees as the end of its input. */
  @Override
  public void close() {
    ssh.descendants().forEach(ProcessHandle::destroy);
    ssh.destroy();
  }

  /** Whatever the login's own scripts print comes before the mark, and is passed over. */
  private boolean begin(List<String> command) {
    try {
      for (String word : command) {
        input()
            .write(("x" + word.replace("\\", "\\\\").replace("\n", "\\n") + "x\n").getBytes(UTF_8));
      }
      input().write('\n');
      input().flush();
      StringBuilder line = new StringBuilder();
      for (int next = output().read(); next >= 0; next = output().read()) {
        if (next != '\n') {
          line.append((char) next);
        } else if (BEGUN.contentEquals(line)) {
          return true;
        } else {
          line.setLength(0);
        }
      }
    } catch (IOException sshHasEnded) {
      // Its error output says why.
    }
    return false;
  }

  private String readOutput() {
    return Io.attempt("read from " + host, () -> new String(output().readAllBytes(), UTF_8));
  }

  private void listen() {
    ssh.errorReader(UTF_8)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("\tat "))
        .forEach(
            line -> {
              synchronized (errorLines) {
                errorLines.add(line.strip());
                if (errorLines.size() > LINES_KEPT) {
                  errorLines.remove();
                }
              }
            });
  }

  private static String hint(String error) {
    if (error.contains("Host key verification failed")) {
      return " Log in once with ssh, and check the key that it shows.";
    }
    return error.contains("Permission denied")
        ? " mqlab asks for no password: use a key, with ssh-agent if it has a passphrase."
        : "";
  }
}
