package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Stands in for a host while a cluster is laid out only to learn which ports it needs. */
record PortDiscoveryHost(String name, String address, Set<Integer> ports) implements Host {
  /** The ports of each of the nodes. Nothing is written anywhere. */
  static Map<String, Set<Integer>> ports(
      List<String> nodes, Function<List<Host>, Deployment> deploy) {
    List<PortDiscoveryHost> hosts =
        IntStream.range(0, nodes.size())
            .mapToObj(
                index ->
                    new PortDiscoveryHost(
                        nodes.get(index), "192.0.2." + (index + 1), new TreeSet<>()))
            .toList();
    deploy.apply(List.copyOf(hosts)).nodes();
    Map<String, Set<Integer>> ports = new LinkedHashMap<>();
    hosts.forEach(host -> ports.put(host.name, host.ports));
    return ports;
  }

  @Override
  public int port(int usual) {
    ports.add(usual);
    return usual;
  }

  @Override
  public Path directory() {
    return Path.of("/nonexistent", name);
  }

  @Override
  public Installation copyOf(Installation installation) {
    return installation;
  }

  @Override
  public Path javaProgram(String program) {
    return Path.of(program);
  }

  @Override
  public Set<String> variables() {
    return Set.of();
  }

  @Override
  public Path write(String fileName, byte[] bytes) {
    return directory().resolve(fileName);
  }

  @Override
  public String read(String fileName) {
    throw new CannotRunException(name + " has no file " + fileName + " before it has started.");
  }

  @Override
  public long bytesIn(String folderName) {
    return 0;
  }

  @Override
  public double diskShare() {
    return 0;
  }
}
