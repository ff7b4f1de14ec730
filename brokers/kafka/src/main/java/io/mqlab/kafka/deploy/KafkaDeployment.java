package io.mqlab.kafka.deploy;

import io.mqlab.ability.Sharing;
import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Version;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.api.deploy.NodeData;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.kafka.KafkaSession;
import io.mqlab.kafka.admin.NodeLeaders;
import io.mqlab.kafka.admin.NodeRoles;
import io.mqlab.kafka.admin.OpenKafka;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.ServerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** The configuration and commands of a KRaft cluster with a fixed set of controllers. */
public final class KafkaDeployment implements Deployment {
  private static final int CLIENT_PORT = 9092;
  private static final int CONTROLLER_PORT = 9093;
  private static final int PEER_PORT = 9094;
  private static final int FIRST_CONTROLLER_ID = 101;
  private static final String DATA = "data";
  private static final String CONFIG = "server.properties";

  // The heap and collector of Kafka's own start scripts.
  private static final List<String> AS_IN_PRODUCTION =
      List.of(
          "-Xms1g",
          "-Xmx1g",
          "-XX:+UseG1GC",
          "-XX:MaxGCPauseMillis=20",
          "-XX:InitiatingHeapOccupancyPercent=35",
          "-XX:+ExplicitGCInvokesConcurrent",
          "-XX:MaxInlineLevel=15");

  private final Scenario scenario;
  private final Installation installation;
  private final List<Host> hosts;
  private final List<Host> brokers;
  private final List<Host> controllers;
  private final NodeLeaders leaders;
  private final String clusterId = Uuid.randomUuid().toString();
  private volatile Optional<ClientSettings> clients = Optional.empty();

  /** With no hosts but the brokers', those are the controllers too. */
  public KafkaDeployment(Scenario scenario, Installation installation, List<Host> hosts) {
    this.scenario = scenario;
    this.installation = installation;
    this.hosts = hosts;
    List<String> brokerNames = scenario.cluster().brokerNames();
    this.brokers = hosts.stream().filter(host -> brokerNames.contains(host.name())).toList();
    List<Host> apart = hosts.stream().filter(host -> !brokers.contains(host)).toList();
    this.controllers = apart.isEmpty() ? brokers : apart;
    // mqlab watches the nodes directly, on ports that clients do not use.
    Map<Integer, Address> peers = new TreeMap<>();
    brokers.forEach(host -> peers.put(idOf(host), host.endpoint(PEER_PORT)));
    this.leaders =
        new NodeLeaders(peers, apart.stream().map(it -> it.endpoint(CONTROLLER_PORT)).toList());
  }

  /** Brokers count from 1. */
  private int idOf(Host host) {
    return brokers.contains(host)
        ? brokers.indexOf(host) + 1
        : FIRST_CONTROLLER_ID + controllers.indexOf(host);
  }

  @Override
  public NodePlan upgraded(NodePlan node, Installation release) {
    Host host = named(node.name());
    if (Version.parse(release.version())
            .orElseThrow()
            .compareTo(Version.parse(installation.version()).orElseThrow())
        < 0) {
      throw new CannotRunException(
          "Kafka cannot go from %s back to %s: the older release cannot read the newer's metadata. To test a rollback, start on the older, and give --after-upgrade rollback."
              .formatted(installation.version(), release.version()));
    }
    if (controllers.contains(host)
        && advertisesController(host, release) != advertisesController(host, installation)) {
      throw new CannotRunException(
          "behind mqlab's relay, Kafka cannot be moved between a release before 3.9 and a later"
              + " one, since their controllers give out their addresses differently.");
    }
    return new NodePlan(node.name(), List.of(), server(host, release));
  }

  @Override
  public Optional<String> finalizeUpgrade(Installation release, Deadline deadline) {
    List<Address> peers = brokers.stream().map(host -> host.advertised(PEER_PORT)).toList();
    Admin admin = Admin.create(Map.of("bootstrap.servers", StringUtils.join(peers, ',')));
    try {
      return new FeatureUpgrade(admin, release, deadline).perform();
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** Kafka's own topics hold offsets and transactions. The quorum's log is spared. */
  @Override
  public Optional<NodeData> data(String node) {
    return Optional.of(
        new NodeData(DATA, "(?!__cluster_metadata)[^/]+/\\d+\\.log", List.of(format(named(node)))));
  }

  @Override
  public Optional<String> holder(Step.Role role) {
    Map<String, Address> listeners = new TreeMap<>();
    controllers.forEach(host -> listeners.put(host.name(), host.endpoint(CONTROLLER_PORT)));
    return new NodeRoles(scenario, leaders, listeners).holder(role, clients);
  }

  private Host named(String node) {
    return hosts.stream().filter(it -> it.name().equals(node)).findAny().orElseThrow();
  }

  @Override
  public List<NodePlan> nodes() {
    return hosts.stream()
        .map(host -> new NodePlan(host.name(), setup(host), server(host, installation)))
        .toList();
  }

  private List<String> format(Host host) {
    String config = host.directory().resolve(CONFIG).toString();
    String[] format = {
      "kafka.tools.StorageTool", "format", "--cluster-id=" + clusterId, "--config", config
    };
    return java(host, installation, JavaServer.QUICK_TO_START, format);
  }

  private List<List<String>> setup(Host host) {
    host.write(CONFIG, properties(host));
    List<List<String>> setup = new ArrayList<>(List.of(format(host)));
    if (usesTls(host)) {
      setup.addAll(SelfSignedTls.setup(host));
    }
    return setup;
  }

  @Override
  public boolean ready() {
    return leaders.allBrokersServing();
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
    return new OpenKafka(
        scenario, brokers.stream().map(host -> host.advertised(CLIENT_PORT)).toList(), leaders);
  }

  private Session open(Scenario run, String runName, Sharing.Role role) {
    List<Address> bootstrap = brokers.stream().map(host -> host.advertised(CLIENT_PORT)).toList();
    Scenario forClients = run.cluster().tls() ? SelfSignedTls.forClients(run, brokers) : run;
    clients = Optional.of(ClientSettings.of(forClients, bootstrap, runName));
    return KafkaSession.open(clients.get(), Optional.of(leaders), role);
  }

  @Override
  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("broker", "Apache Kafka " + installation.version());
    if (scenario.cluster().home() != null) {
      facts.put("broker build", Installer.checksum(installation));
    }
    facts.put("broker JVM flags", String.join(" ", jvmFlags()));
    return facts;
  }

  private boolean usesTls(Host host) {
    return scenario.cluster().tls() && brokers.contains(host);
  }

  private List<String> jvmFlags() {
    return scenario.mode() == Mode.VERIFY ? JavaServer.QUICK_TO_START : AS_IN_PRODUCTION;
  }

  private String properties(Host host) {
    List<String> roles = new ArrayList<>();
    List<String> listeners = new ArrayList<>();
    List<String> advertised = new ArrayList<>();
    Map<String, String> properties = new ServerSettings(scenario.onNode(host.name())).all();
    if (brokers.contains(host)) {
      roles.add("broker");
      listeners.add("CLIENT://" + host.endpoint(CLIENT_PORT));
      listeners.add("PEER://" + host.endpoint(PEER_PORT));
      advertised.add("CLIENT://" + host.advertised(CLIENT_PORT));
      advertised.add("PEER://" + host.advertised(PEER_PORT));
    }
    if (controllers.contains(host)) {
      roles.add("controller");
      listeners.add("CONTROLLER://" + host.endpoint(CONTROLLER_PORT));
      if (advertisesController(host, installation)) {
        advertised.add("CONTROLLER://" + host.advertised(CONTROLLER_PORT));
      }
    }
    if (!advertised.isEmpty()) {
      properties.put("advertised.listeners", String.join(",", advertised));
    }
    scenario
        .cluster()
        .zones()
        .of(host.name())
        .ifPresent(zone -> properties.put("broker.rack", zone));
    properties.put("node.id", Integer.toString(idOf(host)));
    properties.put("process.roles", String.join(",", roles));
    properties.put("listeners", String.join(",", listeners));
    properties.put("inter.broker.listener.name", "PEER");
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put(
        "listener.security.protocol.map",
        (usesTls(host) ? "CLIENT:SSL" : "CLIENT:PLAINTEXT")
            + ",PEER:PLAINTEXT,CONTROLLER:PLAINTEXT");
    if (usesTls(host)) {
      properties.putAll(SelfSignedTls.serverSettings());
    }
    properties.put(
        "controller.quorum.voters",
        controllers.stream()
            .map(voter -> idOf(voter) + "@" + voter.advertised(CONTROLLER_PORT))
            .collect(Collectors.joining(",")));
    // Relative to the node's folder, because a comma in a full path would make it two.
    properties.put("log.dirs", DATA);
    return JavaServer.propertiesText(properties);
  }

  /** From 3.9 a leader tells the voters its own address, and before that it may not name one. */
  private static boolean advertisesController(Host host, Installation release) {
    return !host.advertised(CONTROLLER_PORT).equals(host.endpoint(CONTROLLER_PORT))
        && Version.parse(release.version()).map(it -> it.atLeast(3, 9)).orElse(true);
  }

  private List<String> server(Host host, Installation release) {
    return java(
        host, release, jvmFlags(), "kafka.Kafka", host.directory().resolve(CONFIG).toString());
  }

  private static List<String> java(
      Host host, Installation release, List<String> flags, String... mainAndArguments) {
    List<String> all = new ArrayList<>(flags);
    all.add("-Djava.awt.headless=true");
    all.addAll(ServerLogging.flags(host));
    return JavaServer.command(host, release, all, List.of(), mainAndArguments);
  }
}
