package io.mqlab.lab.remote;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.Server;
import io.mqlab.lab.cluster.ServerPlan;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.ssh.UploadSet;
import io.mqlab.result.run.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The user's machines over SSH, either with nodes that mqlab starts or with the user's own. */
public final class RemoteLab implements Lab {
  private final HostPool pool;
  private final RemoteNetwork network;
  private final List<RemoteHost> hosts = new ArrayList<>();
  private final List<RemoteNode> services = new ArrayList<>();
  private final Map<String, String> environment = new LinkedHashMap<>();

  private RemoteLab(HostPool pool, RemoteNetwork network) {
    this.pool = pool;
    this.network = network;
  }

  /**
   * Readies a host for each of the nodes.
   *
   * @param agentMain a program that calls {@link HostAgent#serve} with its only argument
   */
  public static RemoteLab forNodes(
      Scenario scenario,
      List<String> nodes,
      List<Installation> releases,
      Function<List<Host>, Deployment> deploy,
      Class<?> agentMain,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    return open(
        new HostRequirements(scenario, PortDiscoveryHost.ports(nodes, deploy), releases),
        agentMain,
        progress,
        interrupted);
  }

  /** Reaches the hosts of the user's cluster. */
  public static RemoteLab forUsersCluster(
      Scenario scenario,
      Class<?> agentMain,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    Map<String, Set<Integer>> noPorts = new LinkedHashMap<>();
    scenario.cluster().hosts().names().forEach(node -> noPorts.put(node, Set.of()));
    return open(
        new HostRequirements(scenario, noPorts, List.of()), agentMain, progress, interrupted);
  }

  private static RemoteLab open(
      HostRequirements requirements,
      Class<?> agentMain,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    HostPool pool = new HostPool(requirements, interrupted);
    try {
      progress.begin("Checking " + Words.count(requirements.ports().size(), "host"));
      pool.check();
      UploadSet set = new UploadSet(requirements.files());
      progress.begin("Uploading what the hosts lack of " + Words.bytes(set.bytes()));
      RemoteLab lab = new RemoteLab(pool, pool.startAgents(set, agentMain));
      pool.remotes().forEach(remote -> lab.prepare(remote, requirements, set));
      progress.note(
          "Nodes: "
              + pool.remotes().stream()
                  .map(it -> it.host.node() + " is on " + it.host.name())
                  .collect(Collectors.joining(", ")));
      return lab;
    } catch (RuntimeException e) {
      try (pool) {
        throw e;
      }
    }
  }

  private void prepare(AgentConnection remote, HostRequirements requirements, UploadSet set) {
    String node = remote.host.node();
    ClusterSpec cluster = requirements.scenario().cluster();
    Agent.Identity identity = remote.agent.identify();
    environment.put("lab", "one host for each node, over SSH");
    environment.put("host of " + node, remote.host.name() + ": " + identity.description());
    if (!requirements.scenario().startsCluster()) {
      remote.agent.adopt(node, cluster.hosts().service());
      remote.update(remote.agent.status());
      if (cluster.hosts().nodeNames().contains(node)) {
        services.add(new RemoteNode(remote));
      }
      return;
    }
    network.restrictPorts(node, requirements.portsOf(node));
    String dataDir = cluster.dataDir() == null ? null : cluster.dataDir().toString();
    Path directory =
        Path.of(
            remote.agent.prepare(node, remote.host.address(), dataDir, requirements.volume(node)));
    hosts.add(new RemoteHost(remote, directory, set, identity.variables()));
    requirements
        .volume(node)
        .description()
        .ifPresent(it -> environment.put("data file system", it));
  }

  /** The nodes of the user's cluster. */
  public List<Node> services() {
    return List.copyOf(services);
  }

  /** The nodes whose hosts go by a name or address that the cluster gave. */
  public List<String> nodesAt(String name) {
    return pool.remotes().stream()
        .filter(
            remote ->
                name.equalsIgnoreCase(remote.host.name())
                    || name.equals(remote.host.address())
                    || remote.agent.answersTo(name))
        .map(remote -> remote.host.node())
        .toList();
  }

  @Override
  public List<? extends Host> hosts() {
    return List.copyOf(hosts);
  }

  @Override
  public Optional<Network> network() {
    return Optional.of(network);
  }

  @Override
  public Server server(ServerPlan plan, Path log, Clock clock) {
    return new RemoteServer(
        hosts.stream()
            .filter(host -> host.name().equals(plan.name()))
            .findFirst()
            .orElseThrow()
            .remote(),
        plan,
        log);
  }

  @Override
  public void syncVolumes() {
    Parallel.forEach(hosts, host -> host.remote().agent.act(Agent.Act.SYNC));
  }

  @Override
  public Optional<Path> dataFolder() {
    return Optional.empty();
  }

  @Override
  public Map<String, Double> readings() {
    Map<String, Double> readings = new HashMap<>();
    pool.remotes().forEach(remote -> readings.putAll(remote.readings()));
    return readings;
  }

  @Override
  public Optional<String> failure() {
    return pool.remotes().stream()
        .flatMap(remote -> remote.lost().stream())
        .findFirst()
        .or(network.delays()::failure);
  }

  @Override
  public String place() {
    return "over SSH";
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public void close() {
    pool.close();
  }
}
