package io.mqlab.kafka.deploy;

import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.kafka.KafkaSession;
import io.mqlab.kafka.admin.NodeLeaders;
import io.mqlab.kafka.settings.ServerSettings;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** The configuration and commands of a KRaft cluster with a fixed set of controllers. */
public final class KafkaDeployment implements Deployment {
  private static final int CLIENT_PORT = 9092;
  private static final int CONTROLLER_PORT = 9093;
  private static final int PEER_PORT = 9094;
  private static final int FIRST_CONTROLLER_ID = 101;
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
  private final Map<Integer, Host> brokers = new TreeMap<>();
  private final Map<Integer, Host> controllers = new TreeMap<>();
  private final ServerSettings settings;
  private final NodeLeaders probe;

  public KafkaDeployment(Scenario scenario, Installation installation, List<Host> hosts) {
    this.scenario = scenario;
    this.installation = installation;
    this.settings = new ServerSettings(scenario);
    for (Host host : hosts) {
      if (scenario.cluster().brokerNames().contains(host.name())) {
        brokers.put(brokers.size() + 1, host);
      } else {
        controllers.put(FIRST_CONTROLLER_ID + controllers.size(), host);
      }
    }
    if (controllers.isEmpty()) {
      controllers.putAll(brokers);
    }
    Map<Integer, InetSocketAddress> addresses = new TreeMap<>();
    brokers.forEach(
        (id, host) ->
            addresses.put(id, new InetSocketAddress(host.address(), host.port(PEER_PORT))));
    this.probe =
        new NodeLeaders(
            addresses,
            controllers.values().stream()
                .filter(host -> !brokers.containsValue(host))
                .map(host -> new InetSocketAddress(host.address(), host.port(CONTROLLER_PORT)))
                .toList());
  }

  /** The name of the node that has this broker id. */
  public static String nodeName(int brokerId) {
    return "n" + brokerId;
  }

  @Override
  public NodePlan upgraded(NodePlan node, Installation release) {
    Host host =
        Stream.concat(brokers.values().stream(), controllers.values().stream())
            .filter(it -> it.name().equals(node.name()))
            .findFirst()
            .orElseThrow();
    return new NodePlan(node.name(), List.of(), server(host, release));
  }

  @Override
  public List<NodePlan> nodes() {
    String clusterId = Uuid.randomUuid().toString();
    Map<Integer, Host> all = new TreeMap<>(brokers);
    all.putAll(controllers);
    List<NodePlan> plans = new ArrayList<>();
    all.forEach(
        (id, host) -> {
          String config = host.write(CONFIG, properties(id, host)).toString();
          List<String> format =
              java(
                  host,
                  installation,
                  JavaServer.QUICK_TO_START,
                  "kafka.tools.StorageTool",
                  "format",
                  "--cluster-id=" + clusterId,
                  "--config",
                  config);
          List<List<String>> setup = new ArrayList<>(List.of(format));
          if (usesTls(id)) {
            setup.addAll(SelfSignedTls.setup(host));
          }
          plans.add(new NodePlan(host.name(), setup, server(host, installation)));
        });
    return plans;
  }

  @Override
  public boolean ready() {
    return probe.allBrokersServing();
  }

  @Override
  public Session connect(String runName) {
    return open(scenario, runName);
  }

  @Override
  public Session connectAgain(Scenario trial, String runName) {
    return open(trial, runName).removingTopics();
  }

  private KafkaSession open(Scenario scenario, String runName) {
    String bootstrap =
        brokers.values().stream()
            .map(host -> host.endpoint(CLIENT_PORT).toString())
            .collect(Collectors.joining(","));
    Scenario forClients =
        scenario.cluster().tls() ? SelfSignedTls.forClients(scenario, brokers.values()) : scenario;
    return KafkaSession.open(forClients, bootstrap, runName, Optional.of(probe));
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

  private boolean usesTls(int id) {
    return scenario.cluster().tls() && brokers.containsKey(id);
  }

  private List<String> jvmFlags() {
    return scenario.mode() == Mode.VERIFY ? JavaServer.QUICK_TO_START : AS_IN_PRODUCTION;
  }

  private String properties(int id, Host host) {
    List<String> roles = new ArrayList<>();
    List<String> listeners = new ArrayList<>();
    Map<String, String> properties = new HashMap<>(settings.all());
    if (brokers.containsKey(id)) {
      roles.add("broker");
      listeners.add("CLIENT://" + host.endpoint(CLIENT_PORT));
      listeners.add("PEER://" + host.endpoint(PEER_PORT));
      properties.put("advertised.listeners", String.join(",", listeners));
    }
    if (controllers.containsKey(id)) {
      roles.add("controller");
      listeners.add("CONTROLLER://" + host.endpoint(CONTROLLER_PORT));
    }
    properties.put("node.id", Integer.toString(id));
    properties.put("process.roles", String.join(",", roles));
    properties.put("listeners", String.join(",", listeners));
    properties.put("inter.broker.listener.name", "PEER");
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put(
        "listener.security.protocol.map",
        (usesTls(id) ? "CLIENT:SSL" : "CLIENT:PLAINTEXT") + ",PEER:PLAINTEXT,CONTROLLER:PLAINTEXT");
    if (usesTls(id)) {
      properties.putAll(SelfSignedTls.serverSettings());
    }
    properties.put(
        "controller.quorum.voters",
        controllers.entrySet().stream()
            .map(voter -> voter.getKey() + "@" + voter.getValue().endpoint(CONTROLLER_PORT))
            .collect(Collectors.joining(",")));
    // Relative to the node's folder, because a comma in a full path would make it two.
    properties.put("log.dirs", "data");
    return JavaServer.propertiesText(properties);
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
