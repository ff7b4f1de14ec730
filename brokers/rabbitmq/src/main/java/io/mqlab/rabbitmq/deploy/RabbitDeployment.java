package io.mqlab.rabbitmq.deploy;

import io.mqlab.ability.Sharing;
import io.mqlab.api.Address;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodeData;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.rabbitmq.SessionSetup;
import io.mqlab.rabbitmq.admin.AgentAdmin;
import io.mqlab.rabbitmq.admin.NodeAgents;
import io.mqlab.rabbitmq.admin.OpenRabbit;
import io.mqlab.rabbitmq.client.ClientTls;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.ServerSettings;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A cluster of RabbitMQ nodes with a private cookie and one user. */
public final class RabbitDeployment implements Deployment {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(2);
  private static final Duration SETTLE_TIME = Duration.ofSeconds(30);

  private final Scenario scenario;
  private final Installer installer;
  private final List<NodeLayout> layouts;
  private final String cookie = secret();
  private final String password = secret();
  private final NodeAgents agents;

  public RabbitDeployment(Scenario scenario, Installer installer, List<Host> hosts) {
    this.scenario = scenario;
    this.installer = installer;
    this.layouts =
        hosts.stream()
            .map(host -> new NodeLayout(host, hosts, scenario.onNode(host.name())))
            .toList();
    this.agents = new NodeAgents(hosts, cookie);
  }

  @Override
  public List<NodePlan> nodes() {
    layouts.forEach(
        node ->
            node.writeFiles(
                new ServerSettings(node.scenario(), installer.version()), cookie, password));
    return layouts.stream().map(node -> node.plan(installer.installation())).toList();
  }

  @Override
  public NodePlan upgraded(NodePlan node, Installation release) {
    boolean rollsBack = scenario.faults().afterUpgrade() == AfterUpgrade.ROLLBACK;
    UpgradePaths.require(installer.version(), ServerVersion.of(release.version()), rollsBack);
    return layouts.stream()
        .filter(layout -> layout.host().name().equals(node.name()))
        .findFirst()
        .orElseThrow()
        .plan(release);
  }

  @Override
  public Optional<String> finalizeUpgrade(Installation release, Deadline deadline) {
    List<String> flags = agents.enableFeatureFlags(deadline.remaining());
    return flags.isEmpty()
        ? Optional.empty()
        : Optional.of("the feature flags " + Words.list(flags) + " were enabled");
  }

  /** The queues' logs and message stores, and not the cluster's metadata. */
  @Override
  public Optional<NodeData> data(String node) {
    return Optional.of(
        new NodeData(
            NodeAgents.DATA,
            "[^/]+/(quorum|stream|msg_stores)/.*\\.(wal|segment|rdq|qs|idx|qi|jif)",
            List.of()));
  }

  @Override
  public boolean ready() {
    return agents.askAll(Map.of("ask", "start"), ANSWER_TIME).values().stream()
            .filter(answer -> answer.path("serving").asInt() == layouts.size())
            .count()
        == layouts.size();
  }

  @Override
  public Session connect(String runName) {
    return open(scenario, runName, Sharing.Role.KEEPER);
  }

  @Override
  public Session connectAgain(Scenario trial, String runName) {
    return open(trial, runName, Sharing.Role.SOLE);
  }

  @Override
  public OpenCluster open() {
    List<Address> nodes = layouts.stream().map(NodeLayout::clientAddress).toList();
    return new OpenRabbit(
        QueuePlan.of(scenario), agents, nodes, NodeLayout.USER, password, server().inForce());
  }

  @Override
  public Map<String, String> environment() {
    return Map.of(
        "broker",
        "RabbitMQ " + installer.version() + " on " + installer.erts().getFileName(),
        "broker VM flags",
        NodeLayout.flags(scenario, installer.version()));
  }

  private Session open(Scenario run, String runName, Sharing.Role role) {
    QueuePlan plan = QueuePlan.of(run);

    ClusterAccess access =
        new ClusterAccess(
            layouts.stream()
                .map(node -> new ClusterAccess.Endpoint(node.host().name(), node.clientAddress()))
                .toList(),
            NodeLayout.USER,
            password,
            "/",
            scenario.cluster().tls()
                ? Optional.of(ClientTls.trusting(certificates(), plan.options()))
                : Optional.empty());
    Session session =
        new SessionSetup(plan, access, runName, role)
            .onOwnCluster(new AgentAdmin(agents), server().inForce());
    // A queue is declared before its followers have started.
    Leaders leaders = session.ability(Leaders.class).orElseThrow();
    Clock.SYSTEM
        .after(SETTLE_TIME)
        .await(() -> leaders.look().filter(Leaders.View::whole).isPresent());
    return session;
  }

  private String certificates() {
    return layouts.stream()
        .map(it -> it.host().read(NodeLayout.CERTIFICATE))
        .collect(Collectors.joining());
  }

  private ServerSettings server() {
    return new ServerSettings(scenario, installer.version());
  }

  private static String secret() {
    byte[] bytes = new byte[16];
    new SecureRandom().nextBytes(bytes);
    return "s" + HexFormat.of().formatHex(bytes);
  }
}
