package io.mqlab.etcd;

import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A cluster with a fixed set of members. */
final class EtcdDeployment implements Deployment {
  private static final int PEER_PORT = 2380;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(1);

  private final Scenario scenario;
  private final Installation installation;
  private final List<Host> hosts;
  private final List<EtcdMember> members;
  private String version = "";

  EtcdDeployment(Scenario scenario, Installation installation, List<Host> hosts) {
    this.scenario = scenario;
    this.installation = installation;
    this.hosts = hosts;
    this.members =
        hosts.stream()
            .map(host -> new EtcdMember(host.name(), host.advertised(EtcdBroker.CLIENT_PORT)))
            .toList();
  }

  @Override
  public List<NodePlan> nodes() {
    return hosts.stream().map(host -> plan(host, installation)).toList();
  }

  @Override
  public NodePlan upgraded(NodePlan node, Installation release) {
    return plan(
        hosts.stream().filter(it -> it.name().equals(node.name())).findFirst().orElseThrow(),
        release);
  }

  @Override
  public boolean ready() {
    try {
      for (EtcdMember member : members) {
        // A read waits for the leader, so it shows that this member is part of a quorum.
        member.call("kv/range", Map.of("key", EtcdMember.encode("ready")), ANSWER_TIME);
        version = member.call("maintenance/status", Map.of(), ANSWER_TIME).path("version").asText();
      }
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  @Override
  public Session connect(String runName) {
    return new EtcdSession(scenario, members, runName);
  }

  @Override
  public OpenCluster open() {
    return new OpenEtcd(
        hosts.stream().map(host -> host.advertised(EtcdBroker.CLIENT_PORT)).toList(),
        new NodeLeaders(members));
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("broker", "etcd " + version);
  }

  private NodePlan plan(Host host, Installation release) {
    Map<String, String> flags = new EtcdSettings(scenario.onNode(host.name())).flags();
    flags.put("name", host.name());
    flags.put("data-dir", "data");
    flags.put("listen-client-urls", "http://" + host.endpoint(EtcdBroker.CLIENT_PORT));
    flags.put("advertise-client-urls", url(host, EtcdBroker.CLIENT_PORT));
    flags.put("listen-peer-urls", "http://" + host.endpoint(PEER_PORT));
    flags.put("initial-advertise-peer-urls", url(host, PEER_PORT));
    flags.put(
        "initial-cluster",
        hosts.stream()
            .map(peer -> peer.name() + "=" + url(peer, PEER_PORT))
            .collect(Collectors.joining(",")));
    List<String> command = new ArrayList<>(List.of(host.copyOf(release).files().get(0).toString()));
    flags.forEach((flag, value) -> command.add("--" + flag + "=" + value));
    return new NodePlan(host.name(), List.of(), List.of(), command, variables(host));
  }

  private static Map<String, String> variables(Host host) {
    Map<String, String> variables = new HashMap<>();
    // The user's own would change the members unseen, or send their traffic elsewhere.
    host.variables().stream()
        .filter(name -> name.matches("ETCD_.*|(?i:.*_proxy)"))
        .forEach(name -> variables.put(name, ""));
    if (System.getProperty("os.arch").equals("aarch64")) {
      // 3.4 will not start on this processor without it.
      variables.put("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    return variables;
  }

  private static String url(Host host, int usualPort) {
    return "http://" + host.advertised(usualPort);
  }
}
