package io.mqlab.rabbitmq.deploy;

import io.mqlab.api.Address;
import io.mqlab.api.Io;
import io.mqlab.api.Units;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.rabbitmq.admin.NodeAgents;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.ServerSettings;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One node's files and commands. RabbitMQ's and Erlang's start scripts are passed over: they read
 * the machine's configuration, hold fixed paths, and stay between mqlab and the process.
 */
record NodeLayout(Host host, List<Host> all, Scenario scenario) {
  static final String CERTIFICATE = "node.pem";
  static final String USER = "mqlab";
  private static final int EPMD_PORT = 4369;
  private static final int DISTRIBUTION_PORT = 25672;
  private static final int MANAGEMENT_PORT = 15672;
  // Within the stock 6000 to 6500, which users' firewalls let through, and clear of X11's, Redis's
  // and Kubernetes's ports in it, since a run closes its ports to strangers.
  private static final int FIRST_STREAM_PORT = 6100;
  private static final int STREAM_PORTS = 32;
  private static final int STREAM_RANGES = 8;

  // The node's own epmd, or the one that it shares, may not be listening yet.
  private static final String AFTER_EPMD =
      "n=0; until \"$BINDIR/epmd\" -names >/dev/null 2>&1 || [ $((n += 1)) -gt 600 ];"
          + " do sleep 0.1; done; exec \"$@\"";

  // Erlang is at hand wherever RabbitMQ is, and OpenSSL's command may not be.
  private static final String MAKE_CERTIFICATE =
      """
      {ok, Ip} = inet:parse_address(os:getenv("MQLAB_ADDRESS")),
      Name = {'Extension', {2, 5, 29, 17}, false, [{iPAddress, tuple_to_list(Ip)}]},
      #{cert := Cert, key := Key} = public_key:pkix_test_root_cert(os:getenv("RABBITMQ_NODENAME"),
        [{key, {namedCurve, secp256r1}}, {digest, sha256}, {extensions, [Name]}]),
      ok = file:write_file("node.pem", public_key:pem_encode([{'Certificate', Cert, not_encrypted}])),
      ok = file:write_file("node.key",
        public_key:pem_encode([public_key:pem_entry_encode('ECPrivateKey', Key)])),
      halt().
      """;

  Address clientAddress() {
    return host.advertised(clientPort());
  }

  private int clientPort() {
    return scenario.cluster().tls() ? ClusterAccess.TLS_PORT : ClusterAccess.PLAIN_PORT;
  }

  void writeFiles(ServerSettings server, String cookie, String password) {
    Map<String, String> settings = server.inForce();
    if (scenario.cluster().tls()) {
      settings.put("listeners.tcp", "none");
      settings.put("listeners.ssl.1", host.endpoint(clientPort()).toString());
      settings.put("ssl_options.certfile", CERTIFICATE);
      settings.put("ssl_options.keyfile", "node.key");
      settings.putIfAbsent("ssl_options.verify", "verify_none");
    } else {
      settings.put("listeners.tcp.1", host.endpoint(clientPort()).toString());
    }
    settings.put("default_user", USER);
    settings.put("default_pass", password);
    if (all.size() > 1) {
      settings.put("cluster_formation.peer_discovery_backend", "classic_config");
      for (Host peer : all) {
        settings.put(
            "cluster_formation.classic_config.nodes." + (all.indexOf(peer) + 1),
            NodeAgents.erlangName(peer));
      }
      // Before 3.13 a lock orders the nodes, and the first has no one to wait for. Since then they
      // all wait for the oldest, which a busy machine may keep for long.
      settings.put(
          "cluster_formation.discovery_retry_limit",
          server.version().atLeast("3.13") ? "200" : "1");
      settings.put("cluster_formation.internal_lock_retries", "200");
    }
    if (server.management()) {
      settings.put("management.tcp.ip", host.address());
      settings.put("management.tcp.port", String.valueOf(host.port(MANAGEMENT_PORT)));
    }
    host.write(
        "rabbitmq.conf",
        settings.entrySet().stream()
            .map(it -> it.getKey() + " = " + it.getValue() + "\n")
            .collect(Collectors.joining()));
    host.write(
        "advanced.config",
        Stream.concat(server.advanced().stream(), streamPorts().stream())
            .collect(Collectors.joining(", ", "[", "].\n")));
    host.write("enabled_plugins", server.management() ? "[rabbitmq_management].\n" : "[].\n");
    // Nodes are named by their addresses, and no name server is within reach.
    host.write("inetrc", "{lookup, [file]}.\n{host, {127,0,0,1}, [\"localhost\"]}.\n");
    host.write("agent.erl", Io.resource(NodeLayout.class, "agent.erl"));
    host.write(".erlang.cookie", cookie);
  }

  NodePlan plan(Installation release) {
    Installer installer = Installer.of(host.copyOf(release));
    String erlexec = installer.erts().resolve("bin/erlexec").toString();
    List<String> server = new ArrayList<>(List.of("/bin/sh", "-c", AFTER_EPMD, "sh", erlexec));
    server.addAll(
        List.of("-name", NodeAgents.erlangName(host), "-start_epmd", "false", "-noinput"));
    server.addAll(List.of("-boot", "start_sasl", "-eval", "ok = file:eval(\"agent.erl\")"));
    server.addAll(List.of("-s", "rabbit", "boot"));
    server.addAll(List.of(flags(scenario, installer.version()).split(" ", -1)));
    int port = host.port(DISTRIBUTION_PORT);
    Stream.of(
            "-kernel inet_dist_use_interface {" + host.address().replace('.', ',') + "}",
            "-kernel inet_dist_listen_min " + port + " inet_dist_listen_max " + port,
            "-kernel prevent_overlapping_partitions false",
            "-syslog logger [] syslog_error_logger false")
        .forEach(words -> server.addAll(List.of(words.split(" ", -1))));
    return new NodePlan(
        host.name(),
        scenario.cluster().tls()
            ? List.of(
                List.of(erlexec, "-boot", "no_dot_erlang", "-noinput", "-eval", MAKE_CERTIFICATE))
            : List.of(),
        epmdHost() == host
            ? List.of(
                List.of(
                    installer.erts().resolve("bin/epmd").toString(), "-address", host.address()))
            : List.of(),
        server,
        environment(installer));
  }

  /** Those of RabbitMQ's start script, but for binding schedulers to cores, which nodes share. */
  static String flags(Scenario scenario, ServerVersion version) {
    String flags =
        "+W w +B i +MBas ageffcbf +MHas ageffcbf +MBlmbcs 512 +MHlmbcs 512 +MMmcs 30 +P 1048576"
            + " +t 5000000 +Q 65536 +zdbbl 128000 +sbwt none +sbwtdcpu none +sbwtdio none";
    // The node has its name before it reads its configuration, which is too late for this one.
    String tick = new ServerSettings(scenario, version).inForce().get(ServerSettings.TICK_TIME);
    return flags
        + (tick == null ? "" : " -kernel net_ticktime " + Units.count(tick))
        + (scenario.cluster().timeouts().shortened() ? " -kernel net_setuptime 4" : "")
        + (scenario.mode() == Mode.VERIFY ? " +S 2:2" : "");
  }

  /**
   * A stream's replica listens on a port of its own choice, and faults on hosts touch only those
   * that were asked for. The ranges differ, because a leader tries the port on its own host first.
   */
  private Optional<String> streamPorts() {
    if (!scenario.cluster().hosts().any()
        || all.size() == 1
        || QueuePlan.of(scenario).rules().type() != QueueType.STREAM) {
      return Optional.empty();
    }
    int first = FIRST_STREAM_PORT + all.indexOf(host) % STREAM_RANGES * STREAM_PORTS;
    List<Integer> ports =
        IntStream.range(first, first + STREAM_PORTS).mapToObj(host::port).toList();
    return Optional.of(
        "{osiris, [{port_range, {" + ports.get(0) + ", " + ports.get(STREAM_PORTS - 1) + "}}]}");
  }

  /**
   * Nodes that share an address must share an epmd, since each asks its own port of the others.
   * Behind the relay, that is how each comes to ask an epmd of its own where its peers are.
   */
  private Host epmdHost() {
    return relayed()
        ? host
        : all.stream().filter(it -> it.address().equals(host.address())).findFirst().orElseThrow();
  }

  private boolean relayed() {
    return !host.advertised(DISTRIBUTION_PORT).equals(host.endpoint(DISTRIBUTION_PORT));
  }

  /** What {@code agent.erl} registers with the node's own epmd: "n2:40001 n3:40003". */
  private String relayedPeers() {
    return all.stream()
        .filter(peer -> relayed() && peer != host)
        .map(peer -> peer.name() + ":" + peer.advertised(DISTRIBUTION_PORT).port())
        .collect(Collectors.joining(" "));
  }

  private Map<String, String> environment(Installer installer) {
    Map<String, String> variables = new TreeMap<>();
    // RabbitMQ also reads its variables without their prefix, as NODENAME, so none is passed on.
    host.variables().forEach(name -> variables.put(name, ""));
    Path folder = host.directory();
    variables.put("PATH", "/usr/bin:/bin:/usr/sbin:/sbin:" + System.getenv("PATH"));
    variables.put("LANG", "C.UTF-8");
    variables.put("HOME", folder.toString());
    variables.put(
        "LD_LIBRARY_PATH",
        installer.libraries().stream().map(Path::toString).collect(Collectors.joining(":")));
    variables.put("ROOTDIR", installer.erlangRoot().toString());
    variables.put("BINDIR", installer.erts().resolve("bin").toString());
    variables.put("EMU", "beam");
    variables.put("PROGNAME", "erlexec");
    variables.put("ERL_LIBS", installer.home().resolve("plugins").toString());
    variables.put("ERL_INETRC", folder.resolve("inetrc").toString());
    variables.put("ERL_EPMD_PORT", String.valueOf(epmdHost().port(EPMD_PORT)));
    // RabbitMQ runs the PATH's erl every minute to revive epmd, which would take every address.
    variables.put("ERL_EPMD_ADDRESS", host.address());
    variables.put("ERL_CRASH_DUMP_SECONDS", "0");
    variables.put("ERL_MAX_ETS_TABLES", "50000");
    variables.put("SYS_PREFIX", folder.toString());
    variables.put("RABBITMQ_HOME", installer.home().toString());
    variables.put("RABBITMQ_PLUGINS_DIR", installer.home().resolve("plugins").toString());
    variables.put("RABBITMQ_NODENAME", NodeAgents.erlangName(host));
    variables.put("RABBITMQ_USE_LONGNAME", "true");
    variables.put("RABBITMQ_DIST_PORT", String.valueOf(host.port(DISTRIBUTION_PORT)));
    variables.put("RABBITMQ_CONFIG_FILE", folder.resolve("rabbitmq.conf").toString());
    variables.put("RABBITMQ_ADVANCED_CONFIG_FILE", folder.resolve("advanced.config").toString());
    variables.put("RABBITMQ_ENABLED_PLUGINS_FILE", folder.resolve("enabled_plugins").toString());
    variables.put("RABBITMQ_MNESIA_BASE", plainly(folder).resolve(NodeAgents.DATA).toString());
    variables.put("RABBITMQ_LOG_BASE", folder.toString());
    variables.put("RABBITMQ_LOGS", "-");
    variables.put("MQLAB_ADDRESS", host.address());
    variables.put("MQLAB_RELAYED_PEERS", relayedPeers());
    variables.put("MQLAB_AGENT_PORT", String.valueOf(host.port(NodeAgents.PORT)));
    return variables;
  }

  /** RabbitMQ hands its data folder to a shell unquoted, to ask for the free space. */
  private static Path plainly(Path workingFolder) {
    Path same = Path.of("/proc/self/cwd");
    return workingFolder.toString().matches("[\\w./-]+") || !Files.isDirectory(same)
        ? workingFolder
        : same;
  }
}
