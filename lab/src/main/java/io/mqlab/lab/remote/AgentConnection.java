package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Io;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.agent.RpcClient;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.ssh.RemoteProgram;
import io.mqlab.lab.ssh.Scripts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A running agent. This keeps it alive by asking how things stand, and copies its node's log. */
final class AgentConnection {
  private static final Duration POLL = Duration.ofMillis(300);
  // Long enough for the user's own start command.
  private static final Duration UNDO_TIME = Duration.ofMinutes(2);
  private static final Duration READINGS_TTL = Duration.ofSeconds(5);

  final SurveyedHost host;
  final Agent agent;
  private final RemoteProgram program;
  private final RpcClient client;
  private final Object copying = new Object();
  private Agent.Status status = new Agent.Status(0, Node.State.KILLED, null, Map.of());
  private Deadline stale = Clock.SYSTEM.after(Duration.ZERO);
  private volatile Optional<Path> logCopy = Optional.empty();
  private long copied;
  private volatile boolean closed;

  /** Starts the agent under the script that cleans up after it. */
  AgentConnection(SurveyedHost host, List<String> command) {
    this.host = host;
    this.program = host.ssh().start(Scripts.named("supervise", command));
    this.client =
        new RpcClient(host.name(), program.output(), program.input(), program::errorOutput);
    this.agent = client.as(Agent.class);
    Parallel.detach(this::keepAlive);
  }

  synchronized Agent.Status status() {
    return status;
  }

  synchronized Map<String, Double> readings() {
    return stale.passed() ? Map.of() : status.readings();
  }

  Optional<String> lost() {
    return closed ? Optional.empty() : client.lost().map(why -> why.replaceFirst("\\.$", ""));
  }

  /** Answers may overtake each other. */
  synchronized void update(Agent.Status newer) {
    if (newer.serial() > status.serial()) {
      status = newer;
      stale = Clock.SYSTEM.after(READINGS_TTL);
    }
  }

  void copyLogTo(Path file) {
    logCopy = Optional.of(file);
  }

  /** Brings the next piece of the log here, and says whether there was one. */
  boolean copyLog() {
    synchronized (copying) {
      if (logCopy.isEmpty() || client.lost().isPresent()) {
        return false;
      }
      byte[] piece = agent.log(copied);
      Io.attempt(
          "write " + logCopy.get(),
          () ->
              Files.write(
                  logCopy.get(), piece, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
      copied += piece.length;
      return piece.length > 0;
    }
  }

  /**
   * Hangs up, and waits for the host to undo everything. Returns what it could not, if anything.
   */
  Optional<String> close() {
    closed = true;
    try (program) {
      // Closing a full pipe would wait for ever.
      Parallel.detach(program::endInput);
      OptionalInt exitCode =
          program.awaitEnd(client.lost().isPresent() ? Duration.ofSeconds(10) : UNDO_TIME);
      if (exitCode.orElse(-1) == 0) {
        return Optional.empty();
      }
      return Optional.of(
          exitCode.orElse(-1) == 1
              ? "on " + host.name() + " " + program.errorOutput()
              : "could not see " + host.name() + " undo its part.");
    }
  }

  private void keepAlive() {
    while (!closed && client.lost().isEmpty()) {
      try {
        update(agent.status());
        if (copyLog()) {
          continue;
        }
      } catch (CannotRunException e) {
        // If the host is lost, its node says so. The log is asked for again at the end.
      }
      Clock.SYSTEM.after(POLL).sleep();
    }
  }
}
