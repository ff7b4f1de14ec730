package example.nats;

import io.mqlab.api.Attempts;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.Scenario;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** How the servers are started, and how clients reach them. mqlab runs the processes. */
record NatsCluster(
    Scenario scenario, Map<String, String> settings, Installation server, List<Host> hosts)
    implements Deployment {
  private static final int CLIENT_PORT = 4222;
  private static final int ROUTE_PORT = 6222;
  // On loopback, other users of the machine can reach the ports.
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final String NODE =
      """
      server_name: %s
      listen: "%s"
      authorization { token: "%s" }
      ping_interval: "%ds"
      jetstream { store_dir: data }
      """;
  private static final String CLUSTER =
      """
      cluster {
        name: mqlab, listen: "%s", advertise: "%s"
        authorization { user: peer, password: "%s" }, routes: %s
      }
      """;

  @Override
  public List<NodePlan> nodes() {
    return hosts.stream().map(this::node).toList();
  }

  private NodePlan node(Host host) {
    long ping = timeout(Options.DEFAULT_PING_INTERVAL).toSeconds();
    String config = NODE.formatted(host.name(), host.endpoint(CLIENT_PORT), PASSWORD, ping);
    if (hosts.size() > 1) {
      String route = "\"nats://peer:" + PASSWORD + "@%s\"";
      List<String> routes =
          hosts.stream().map(it -> route.formatted(it.advertised(ROUTE_PORT))).toList();
      config +=
          CLUSTER.formatted(
              host.endpoint(ROUTE_PORT), host.advertised(ROUTE_PORT), PASSWORD, routes);
    }
    String program = host.copyOf(server).files().get(0).toString();
    String file = host.write("nats.conf", config).toString();
    return new NodePlan(host.name(), List.of(), List.of(program, "-c", file));
  }

  @Override
  public boolean ready() {
    return hosts.stream().allMatch(host -> version(host).isPresent());
  }

  /** A node answers for JetStream only once the cluster has a leader for its metadata. */
  private Optional<String> version(Host host) {
    return Attempts.once(
        () -> {
          try (Connection connection = Nats.connect(options(List.of(host)))) {
            NatsSession.management(connection).getAccountStatistics();
            return connection.getServerInfo().getVersion();
          }
        });
  }

  @Override
  public Session connect(String runName) {
    return new NatsSession(this, runName);
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("broker", "NATS " + version(hosts.get(0)).orElse(server.version()));
  }

  /** Clients are spread over the nodes, and each fails over to the next. */
  Connection client(int index) {
    List<Host> order = new ArrayList<>(hosts);
    Collections.rotate(order, -index);
    return connection(order);
  }

  /** A client may be asked for during a fault, so this keeps trying. */
  Connection connection(List<Host> nodes) {
    return Attempts.within(
        Duration.ofSeconds(60), "reach NATS", () -> Nats.connect(options(nodes)));
  }

  /** NATS's own time-out, or a short one in a fault test. */
  Duration timeout(Duration stock) {
    return scenario.cluster().timeouts().shortened() ? Duration.ofSeconds(1) : stock;
  }

  private Options options(List<Host> nodes) {
    Options.Builder options = Options.builder();
    nodes.forEach(it -> options.server("nats://" + it.advertised(CLIENT_PORT)));
    return options
        .token(PASSWORD.toCharArray())
        .noRandomize()
        .ignoreDiscoveredServers()
        .maxReconnects(-1)
        .reconnectWait(timeout(Options.DEFAULT_RECONNECT_WAIT))
        .pingInterval(timeout(Options.DEFAULT_PING_INTERVAL))
        // The usual listener prints, and standard error is mqlab's.
        .errorListener(new ErrorListener() {})
        .build();
  }

  static void close(Connection connection) {
    try {
      connection.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
