package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.Commands;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.host.Volume;
import io.mqlab.lab.ssh.HostProblems;
import io.mqlab.lab.ssh.HostSurvey;
import io.mqlab.lab.ssh.SshConnection;
import io.mqlab.lab.ssh.UploadSet;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The user's hosts, each checked and with a running agent. Closing it has them undo everything. */
final class HostPool implements AutoCloseable {
  private static final List<String> SMALL_JVM =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx96m");

  private final HostRequirements requirements;
  private final BooleanSupplier interrupted;
  private final List<SshHost> hosts;
  private final HostProblems problems;
  private final Map<SshHost, SshConnection> connections = new ConcurrentHashMap<>();
  private final Map<SshHost, SurveyedHost> surveyed = new ConcurrentHashMap<>();
  private final Map<SshHost, AgentConnection> remotes = new ConcurrentHashMap<>();

  HostPool(HostRequirements requirements, BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    this.requirements = requirements;
    this.hosts = requirements.scenario().cluster().hosts().all();
    this.problems = new HostProblems(hosts);
  }

  /** Logs in everywhere, and refuses with all that is missing. It changes nothing on the hosts. */
  void check() {
    List<String> nodes = List.copyOf(requirements.ports().keySet());
    forEach(
        host -> {
          String node = nodes.get(hosts.indexOf(host));
          SshConnection ssh =
              SshConnection.open(host, requirements.scenario().cluster().hosts().sshConfig());
          connections.put(host, ssh);
          SurveyedHost found = new SurveyedHost(node, ssh, requirements.survey(node, ssh));
          surveyed.put(host, found);
          requirements.problems(found).forEach(lack -> problems.add(host, lack));
        });
    Map<String, SshHost> byAddress = new HashMap<>();
    for (SshHost host : hosts) {
      Optional.ofNullable(surveyed.get(host))
          .map(found -> byAddress.putIfAbsent(found.address(), host))
          .ifPresent(first -> problems.add(host, "it has the same address as " + first + "."));
    }
    problems.refuseIfAny();
  }

  /** Uploads the programs and starts the agents. */
  RemoteNetwork startAgents(UploadSet set, Class<?> agentMain) {
    forEach(
        host -> {
          SurveyedHost found = Objects.requireNonNull(surveyed.get(host));
          set.sendTo(found.ssh(), found.survey());
          AgentConnection remote =
              new AgentConnection(
                  found,
                  Commands.join(wrapper(found), set.java(found.survey(), SMALL_JVM, agentMain)));
          remotes.put(host, remote);
          remote.update(remote.agent.status());
        });
    problems.refuseIfAny();
    return Reachability.discover(requirements, remotes(), problems);
  }

  /** In the order of the hosts. */
  List<AgentConnection> remotes() {
    return hosts.stream().flatMap(host -> Stream.ofNullable(remotes.get(host))).toList();
  }

  @Override
  public void close() {
    List<String> left = new CopyOnWriteArrayList<>();
    Parallel.forEach(remotes.values(), remote -> remote.close().ifPresent(left::add));
    remotes.clear();
    Parallel.forEach(connections.values(), SshConnection::close);
    connections.clear();
    if (!left.isEmpty()) {
      throw new CannotRunException(
          String.join(" It ", left) + " Run 'mqlab clean' with the same hosts.");
    }
  }

  /** A volume is mounted in a namespace that ends with the node, and the node still is not root. */
  private List<String> wrapper(SurveyedHost found) {
    if (requirements.volume(found.node()) == Volume.Kind.NONE) {
      return List.of();
    }
    HostSurvey host = found.survey();
    return host.fact("user").equals("0")
        ? List.of("unshare", "--mount", "--")
        : List.of(
            "sudo",
            "-n",
            "--",
            "unshare",
            "--mount",
            "--",
            "setpriv",
            "--reuid=" + host.fact("user"),
            "--regid=" + host.fact("group"),
            "--init-groups",
            "--");
  }

  /** Each step has deadlines of its own. What an interrupted one leaves ends with its pipe. */
  private void forEach(Consumer<SshHost> step) {
    CompletableFuture<Void> all =
        Parallel.begin(
            () -> Parallel.forEach(hosts, host -> problems.attempt(host, () -> step.accept(host))));
    Clock.SYSTEM.after(Duration.ofDays(1)).await(() -> all.isDone() || interrupted.getAsBoolean());
    if (!all.isDone()) {
      throw new CannotRunException("stopped before the hosts were ready.");
    }
    Parallel.join(all);
  }
}
