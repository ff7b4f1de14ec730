package io.mqlab.lab.host;

import io.mqlab.lab.Commands;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Partitions by routing rules in mqlab's own namespace, through which all nodes' traffic goes. */
final class RoutedNetwork implements Network {
  private final Map<String, NamespaceHost> hosts = new HashMap<>();
  // Each stands once for every fault that wants it.
  private final List<String> rules = new ArrayList<>();
  private final List<Impaired> impaired = new ArrayList<>();

  private record Impaired(String node, Impairment how) {}

  RoutedNetwork(List<NamespaceHost> hosts) {
    hosts.forEach(host -> this.hosts.put(host.name(), host));
  }

  @Override
  public synchronized void cut(String from, String to) {
    String rule = rule(from, to);
    if (!rules.contains(rule)) {
      Commands.require(Namespaces.ip("rule add " + rule));
    }
    rules.add(rule);
  }

  /** There is no other way between its nodes. */
  @Override
  public synchronized boolean mend(String from, String to) {
    String rule = rule(from, to);
    if (rules.remove(rule) && !rules.contains(rule)) {
      Commands.require(Namespaces.ip("rule delete " + rule));
    }
    return true;
  }

  @Override
  public synchronized boolean isAsPlanned(String from, String to) {
    NamespaceHost source = host(from);
    String query = host(to).address() + " from " + source.address() + " iif " + source.link();
    return Commands.run(Namespaces.ip("route get " + query)).succeeded()
        != rules.contains(rule(from, to));
  }

  @Override
  public synchronized void impair(String node, Impairment how) {
    if (!impaired.contains(new Impaired(node, how))) {
      ImpairmentCommands.of(host(node), how).apply();
    }
    impaired.add(new Impaired(node, how));
  }

  @Override
  public synchronized boolean restore(String node, Impairment how) {
    if (!impaired.remove(new Impaired(node, how))) {
      return false;
    }
    ImpairmentCommands harm = ImpairmentCommands.of(host(node), how);
    boolean felt = harm.felt();
    if (!impaired.contains(new Impaired(node, how))) {
      harm.remove();
    }
    return felt;
  }

  private String rule(String from, String to) {
    return "from " + host(from).address() + " to " + host(to).address() + " blackhole";
  }

  private NamespaceHost host(String name) {
    return Objects.requireNonNull(hosts.get(name), name);
  }
}
