package io.mqlab.cli.support;

import io.mqlab.api.Clock;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.cluster.Cluster;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.LocalLab;
import io.mqlab.lab.cluster.Server;
import io.mqlab.lab.cluster.ServerPlan;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.function.BiFunction;

/** A plug-in's nodes on loopback. A test may change their files before it starts them. */
final class LoopbackCluster implements AutoCloseable {
  private final ScratchFolder scratch;
  private final Lab lab;
  private final Installation installation;
  private final Cluster cluster;

  LoopbackCluster(ScenarioDraft draft, List<String> hostNames) {
    this(draft, hostNames, (host, plan) -> plan);
  }

  /** The function may change a node's commands. */
  LoopbackCluster(
      ScenarioDraft draft, List<String> hostNames, BiFunction<Host, NodePlan, NodePlan> change) {
    ResolvedScenario resolved = Scenarios.resolve(draft);
    Cache cache = Cache.from(System.getenv());
    scratch = ScratchFolder.createIn(cache.folder("data"));
    lab = LocalLab.onLoopback(hostNames, scratch.path());
    installation = Scenarios.install(resolved.scenario(), cache);
    Deployment deployment = resolved.broker().deploy(resolved.scenario(), installation, hosts());
    List<NodePlan> plans =
        deployment.nodes().stream()
            .map(plan -> change.apply(hosts().get(hostNames.indexOf(plan.name())), plan))
            .toList();
    cluster =
        new Cluster(
            plans.stream().map(ServerPlan::new).toList(),
            deployment::ready,
            lab,
            scratch.path().resolve("logs"),
            Clock.SYSTEM);
  }

  List<Host> hosts() {
    return List.copyOf(lab.hosts());
  }

  String version() {
    return installation.version();
  }

  void start() {
    cluster.start(() -> false);
  }

  Server node(int index) {
    return cluster.nodes().get(index);
  }

  @Override
  public void close() {
    cluster.close();
    scratch.close();
  }
}
