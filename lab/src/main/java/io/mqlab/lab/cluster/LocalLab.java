package io.mqlab.lab.cluster;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.lab.host.LocalHost;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.lab.host.Network;
import io.mqlab.lab.host.RoutedNetwork;
import io.mqlab.lab.host.Volume;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hosts on this machine. */
public record LocalLab(List<LocalHost> hosts, Optional<Network> network) implements Lab {

  /** Builds a network. The caller must be the first process of {@link Namespaces.Available}. */
  public static LocalLab inNamespaces(List<String> names, Path scratch) {
    RoutedNetwork network = new RoutedNetwork(names, scratch);
    return new LocalLab(network.hosts(), Optional.of(network));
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
    return new NodeProcess(plan, host, new NodeLog(log), clock);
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
  public String place() {
    return network.isPresent() ? "in network namespaces" : "on loopback";
  }

  @Override
  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "lab",
        network.isPresent()
            ? "one network namespace for each node, on one machine"
            : "loopback, on one machine");
    facts.put("data file system", hosts.get(0).fileSystem());
    return facts;
  }

  /** Its namespaces end with this process, and its folder is the caller's. */
  @Override
  public void close() {}
}
