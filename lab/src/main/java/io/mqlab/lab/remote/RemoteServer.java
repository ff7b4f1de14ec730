package io.mqlab.lab.remote;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.cluster.NodeLog;
import io.mqlab.lab.cluster.Server;
import io.mqlab.lab.cluster.ServerPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A server that mqlab starts on one of the user's machines. */
final class RemoteServer extends RemoteNode implements Server {
  private static final Duration COPY_TIME = Duration.ofMinutes(1);

  private final ServerPlan plan;
  private final Path log;
  private volatile boolean started;

  RemoteServer(AgentConnection remote, ServerPlan plan, Path log) {
    super(remote);
    this.plan = plan;
    this.log = log;
    remote.copyLogTo(log);
  }

  @Override
  public void start(Deadline deadline) {
    remote.agent.start(plan, log.toString(), deadline.remaining().toMillis());
    started = true;
    remote.update(remote.agent.status());
  }

  @Override
  public Optional<ProcessHandle> handle() {
    return Optional.empty();
  }

  @Override
  public String lastError() {
    copyRestOfLog();
    return new NodeLog(log).lastError();
  }

  @Override
  public void end() {
    if (started) {
      act(Agent.Act.END);
    }
    copyRestOfLog();
  }

  private void copyRestOfLog() {
    Clock.SYSTEM.after(COPY_TIME).await(() -> !remote.copyLog());
  }
}
