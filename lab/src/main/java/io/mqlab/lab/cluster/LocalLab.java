package io.mqlab.lab.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.lab.host.LocalHost;
import io.mqlab.lab.host.LoopbackHost;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.host.RoutedNetwork;
import io.mqlab.lab.host.Volume;
import io.mqlab.lab.relay.RelayNetwork;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Hosts on this machine. */
public record LocalLab(List<LocalHost> hosts, Optional<Network> network, List<Server> servers)
    implements Lab {
  /** With nothing between the nodes. */
  public static LocalLab onLoopback(List<String> names, Path scratch) {
    List<LocalHost> hosts =
        names.stream()
            .<LocalHost>map(name -> new LoopbackHost(name, scratch, port -> port))
            .toList();
    return new LocalLab(hosts, Optional.empty(), new CopyOnWriteArrayList<>());
  }

  /** On loopback, where the nodes and the clients reach each other only through the relay. */
  public static LocalLab behindRelay(Scenario scenario, List<String> names, Path scratch) {
    List<Server> servers = new CopyOnWriteArrayList<>();
    RelayNetwork relay =
        new RelayNetwork(scenario.cluster().zones(), scenario.seed(), () -> processes(servers));
    List<LocalHost> hosts =
        names.stream()
            .<LocalHost>map(
                name -> new LoopbackHost(name, scratch, port -> relay.listen(0, name, port)))
            .toList();
    return new LocalLab(hosts, Optional.of(relay), servers);
  }

  /** Builds a network. The caller must be the first process of {@link Namespaces.Available}. */
  public static LocalLab inNamespaces(List<String> names, Path scratch) {
    RoutedNetwork network = new RoutedNetwork(names, scratch);
    return new LocalLab(network.hosts(), Optional.of(network), new CopyOnWriteArrayList<>());
  }

  /** Behind the relay and before the cluster is laid out: listens on this port for a host's. */
  public void fixPort(String name, int usualPort, int port) {
    LoopbackHost host =
        (LoopbackHost)
            hosts.stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
    host.advertise(usualPort, relay().orElseThrow().listen(port, name, host.port(usualPort)));
  }

  /** Gives the nodes file systems of their own, if the faults need them. */
  public void mountVolumes(FaultPlan faults, List<String> nodes) {
    hosts.stream()
        .filter(host -> nodes.contains(host.name()))
        .forEach(host -> host.mount(Volume.Kind.neededBy(faults), nodes.size()));
  }

  @Override
  public Server server(ServerPlan plan, Path log, Clock clock) {
    LocalHost host =
        hosts.stream().filter(it -> it.name().equals(plan.name())).findFirst().orElseThrow();
    Server server = new NodeProcess(plan, host, new NodeLog(log), clock);
    servers.add(server);
    return server;
  }

  @Override
  public void syncVolumes() {
    hosts.forEach(host -> host.volume().ifPresent(Volume::sync));
  }

  public void unmountVolumes() {
    hosts.forEach(host -> host.volume().ifPresent(Volume::unmount));
  }

  @Override
  public Optional<Path> dataFolder() {
    return Optional.of(hosts.get(0).directory());
  }

  @Override
  public Optional<String> failure() {
    return relay().flatMap(RelayNetwork::bypass);
  }

  @Override
  public boolean relayed() {
    return relay().isPresent();
  }

  @Override
  public String place() {
    return relayed()
        ? "on loopback, behind mqlab's relay"
        : network.isPresent() ? "in network namespaces" : "on loopback";
  }

  @Override
  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "lab",
        relayed()
            ? "loopback behind mqlab's relay, on one machine"
            : network.isPresent()
                ? "one network namespace for each node, on one machine"
                : "loopback, on one machine");
    facts.put("data file system", hosts.get(0).fileSystem());
    return facts;
  }

  /** Its namespaces end with this process, and its folder is the caller's. */
  @Override
  public void close() {
    relay().ifPresent(RelayNetwork::close);
  }

  private Optional<RelayNetwork> relay() {
    return network.filter(RelayNetwork.class::isInstance).map(RelayNetwork.class::cast);
  }

  private static Map<Long, String> processes(List<Server> servers) {
    Map<Long, String> names = new HashMap<>();
    servers.forEach(node -> node.handle().ifPresent(it -> names.put(it.pid(), node.name())));
    return names;
  }
}
