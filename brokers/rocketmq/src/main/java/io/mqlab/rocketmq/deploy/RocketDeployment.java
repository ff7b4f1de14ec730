package io.mqlab.rocketmq.deploy;

import io.mqlab.ability.Sharing;
import io.mqlab.api.Attempts;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodeData;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.rocketmq.RocketSession;
import io.mqlab.rocketmq.admin.AdminClient;
import io.mqlab.rocketmq.admin.OpenRocket;
import io.mqlab.rocketmq.admin.Replicas;
import io.mqlab.rocketmq.client.ClientErrors;
import io.mqlab.rocketmq.settings.ClientSettings;
import io.mqlab.rocketmq.settings.ClusterLayout;
import io.mqlab.rocketmq.settings.ServerSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.remoting.protocol.header.controller.GetMetaDataResponseHeader;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.jspecify.annotations.Nullable;

/** A name server, the brokers' replicas, and the controllers that elect their masters. */
public final class RocketDeployment implements Deployment {
  public static final String NAME_SERVER = "ns";
  public static final int NAME_SERVER_PORT = 9876;
  private static final int CONTROLLER_PORT = 9878;
  private static final int FAST_PORT = 10909;
  private static final int CLIENT_PORT = 10911;
  private static final int REPLICATION_PORT = 10912;
  private static final int DLEDGER_PORT = 40911;
  private static final String STORE = "store";
  private static final String CONTROLLER_STORE = "controller";
  private static final double FULLEST_DISK = 0.9;

  private final Scenario scenario;
  private final Installation installation;
  private final ClusterLayout layout;
  private final ServerSettings shared;
  private final List<Host> hosts;
  private final Host nameServer;
  private final List<Host> brokers;
  private final List<Host> controllers;
  private final Map<String, String> nodeNames = new LinkedHashMap<>();
  private final Map<String, Path> configs = new HashMap<>();
  private @Nullable AdminClient readinessClient;

  public RocketDeployment(Scenario scenario, Installation installation, List<Host> hosts) {
    this.scenario = scenario;
    this.installation = installation;
    this.layout = ClusterLayout.of(scenario);
    this.shared = new ServerSettings(scenario);
    this.hosts = hosts;
    this.nameServer = named(List.of(NAME_SERVER)).get(0);
    this.brokers = named(scenario.cluster().brokerNames());
    List<Host> apart = named(scenario.cluster().controllerNames());
    this.controllers =
        apart.isEmpty() && layout.replication() == ClusterLayout.Replication.CONTROLLER
            ? List.of(nameServer)
            : apart;
    brokers.forEach(host -> nodeNames.put(host.advertised(CLIENT_PORT).toString(), host.name()));
  }

  @Override
  public List<NodePlan> nodes() {
    brokers.forEach(RocketDeployment::requireRoom);
    hosts.forEach(
        host -> configs.put(host.name(), ServerCommands.writeFiles(host, settings(host))));
    return hosts.stream().map(host -> plan(host, installation)).toList();
  }

  @Override
  public NodePlan upgraded(NodePlan node, Installation release) {
    return plan(named(List.of(node.name())).get(0), release);
  }

  @Override
  public Optional<NodeData> data(String node) {
    return Optional.of(
        controllers.contains(named(List.of(node)).get(0))
            ? new NodeData(CONTROLLER_STORE, ".*/data/\\d+", List.of())
            : new NodeData(STORE, "(commitlog|dledger-[^/]+/data)/\\d+", List.of()));
  }

  /** A controller that is cut off soon stops calling itself the leader. */
  @Override
  public Optional<String> holder(Step.Role role) {
    try (AdminClient admin = new AdminClient(clients(scenario, "mqlab"))) {
      return Attempts.ofEach(
              controllers,
              host ->
                  admin
                      .ask(
                          api ->
                              api.getControllerMetaData(host.endpoint(CONTROLLER_PORT).toString()))
                      .filter(GetMetaDataResponseHeader::isLeader)
                      .map(leads -> host.name()))
          .stream()
          .findFirst();
    }
  }

  @Override
  public boolean ready() {
    if (readinessClient == null) {
      readinessClient = new AdminClient(clients(scenario, "mqlab"));
    }
    AdminClient admin = readinessClient;
    Collection<BrokerData> known = admin.brokers().orElse(Map.of()).values();
    boolean ready =
        known.stream().mapToInt(broker -> broker.getBrokerAddrs().size()).sum() == brokers.size()
            && known.stream()
                .map(broker -> new Replicas(admin, broker.getBrokerName(), Map.of()).look(broker))
                .allMatch(Leaders.View::whole);
    if (ready) {
      admin.close();
      readinessClient = null;
    }
    return ready;
  }

  @Override
  public Session connect(String runName) {
    return RocketSession.open(clients(scenario, runName), nodeNames, Sharing.Role.KEEPER);
  }

  @Override
  public Session connectAgain(Scenario trial, String runName) {
    return RocketSession.open(clients(trial, runName), nodeNames, Sharing.Role.SOLE);
  }

  @Override
  public OpenCluster open() {
    return new OpenRocket(
        clients(scenario, "mqlab"), nameServer.advertised(NAME_SERVER_PORT), nodeNames);
  }

  @Override
  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("broker", "Apache RocketMQ " + installation.version());
    facts.put("replication", layout.replication().words);
    facts.put(
        "broker JVM flags",
        String.join(" ", new ServerCommands(scenario, installation).brokerFlags()));
    return facts;
  }

  private ClientSettings clients(Scenario run, String runName) {
    return new ClientSettings(run, nameServer.advertised(NAME_SERVER_PORT).toString(), runName);
  }

  private NodePlan plan(Host host, Installation release) {
    return new NodePlan(host.name(), List.of(), command(host, release));
  }

  private List<String> command(Host host, Installation release) {
    ServerCommands commands = new ServerCommands(scenario, release);
    Path config = Objects.requireNonNull(configs.get(host.name()));
    if (brokers.contains(host)) {
      boolean dledger = layout.replication() == ClusterLayout.Replication.DLEDGER;
      return commands.broker(
          host,
          config,
          Stream.of(CLIENT_PORT, FAST_PORT, dledger ? DLEDGER_PORT : REPLICATION_PORT)
              .map(host::port)
              .toList(),
          brokers.stream()
              .filter(it -> it.advertised(CLIENT_PORT).port() - 2 != it.port(FAST_PORT))
              .map(it -> it.advertised(CLIENT_PORT))
              .toList());
    }
    String service =
        host.equals(nameServer) ? ControllerLauncher.NAME_SERVER : ControllerLauncher.CONTROLLER;
    return controllers.contains(host)
            && !host.advertised(CONTROLLER_PORT).equals(host.endpoint(CONTROLLER_PORT))
        ? commands.relayedController(host, service, config, host.port(CONTROLLER_PORT))
        : commands.service(host, service, config);
  }

  /** Each kind of server picks out the shared settings that it knows. */
  private Map<String, String> settings(Host host) {
    Map<String, String> settings =
        new HashMap<>(new ServerSettings(scenario.onNode(host.name())).all());
    settings.put("bindAddress", host.address());
    if (brokers.contains(host)) {
      describeBroker(brokers.indexOf(host), settings);
      return settings;
    }
    settings.put(
        "listenPort",
        String.valueOf(host.port(host.equals(nameServer) ? NAME_SERVER_PORT : CONTROLLER_PORT)));
    if (controllers.contains(host)) {
      settings.put("enableControllerInNamesrv", "true");
      settings.put("controllerDLegerGroup", "controllers");
      settings.put("controllerDLegerPeers", peers(controllers, CONTROLLER_PORT));
      settings.put("controllerDLegerSelfId", "n" + controllers.indexOf(host));
      settings.put("controllerStorePath", CONTROLLER_STORE);
      settings.putIfAbsent("mappedFileSize", String.valueOf(4 << 20));
    }
    return settings;
  }

  private void describeBroker(int node, Map<String, String> settings) {
    Host host = brokers.get(node);
    int rank = layout.rank(node);
    settings.putAll(shared.access());
    settings.put("brokerClusterName", "DefaultCluster");
    settings.put("brokerName", layout.brokerName(node));
    settings.put("brokerIP1", host.address());
    settings.put("brokerIP2", host.address());
    settings.put("listenPort", String.valueOf(host.advertised(CLIENT_PORT).port()));
    settings.put("haListenPort", String.valueOf(host.advertised(REPLICATION_PORT).port()));
    settings.put("namesrvAddr", nameServer.advertised(NAME_SERVER_PORT).toString());
    // Relative to the node's folder, because a comma in a full path would make it two.
    settings.put("storePathRootDir", STORE);
    switch (layout.replication()) {
      case CONTROLLER -> {
        settings.put("brokerId", "-1");
        settings.put("brokerRole", "SLAVE");
        settings.put(
            "controllerAddr",
            controllers.stream()
                .map(it -> it.advertised(CONTROLLER_PORT).toString())
                .collect(Collectors.joining(";")));
      }
      case DLEDGER -> {
        settings.put("dLegerGroup", layout.brokerName(node));
        settings.put("dLegerSelfId", "n" + rank);
        settings.put(
            "dLegerPeers",
            peers(brokers.subList(node - rank, node - rank + layout.replicas()), DLEDGER_PORT));
      }
      case FIXED, NONE -> {
        settings.put("brokerId", String.valueOf(rank));
        if (rank > 0) {
          settings.put("brokerRole", "SLAVE");
        }
      }
    }
  }

  private static void requireRoom(Host host) {
    if (host.diskShare() > FULLEST_DISK) {
      throw new CannotRunException(
          "%s, and that of %s is. Free some space, or give a --data-dir on another disk."
              .formatted(ClientErrors.FULL_DISK, host.directory()));
    }
  }

  private List<Host> named(List<String> names) {
    return hosts.stream().filter(host -> names.contains(host.name())).toList();
  }

  /** DLedger wants ids of one letter and a number. */
  private static String peers(List<Host> members, int usualPort) {
    return IntStream.range(0, members.size())
        .mapToObj(rank -> "n" + rank + "-" + members.get(rank).advertised(usualPort))
        .collect(Collectors.joining(";"));
  }
}
