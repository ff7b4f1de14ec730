package example.jdbc;

import com.sun.security.auth.module.UnixSystem;
import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * How the server is set up and started. mqlab runs these commands, keeps their output as the node's
 * log, and stops, kills or pauses the server with signals.
 */
final class PostgresServer implements Deployment {
  private static final int USUAL_PORT = 5432;
  private static final int TIMEOUT_SECONDS = 2;
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?i)listen.addresses|port|unix.socket.*|data.directory|.*[_-]file|logging.collector"
              + "|log.(directory|filename|destination)");

  private final Scenario scenario;
  private final Path programs;
  private final List<Path> libraries;
  private final Host host;
  // On loopback, other users of the machine can reach the port.
  private final String password = UUID.randomUUID().toString();
  private final PGSimpleDataSource source = new PGSimpleDataSource();
  private String version = "";

  PostgresServer(Scenario scenario, Installation installation, Host host) {
    this.scenario = scenario;
    List<Path> files = host.copyOf(installation).files();
    this.programs = files.get(0);
    this.libraries = files.stream().skip(1).toList();
    this.host = host;
    source.setServerNames(new String[] {host.address()});
    source.setPortNumbers(new int[] {host.port(USUAL_PORT)});
    source.setDatabaseName("postgres");
    source.setUser("mqlab");
    source.setPassword(password);
    source.setSslMode("disable");
    source.setConnectTimeout(TIMEOUT_SECONDS);
    source.setSocketTimeout(TIMEOUT_SECONDS);
  }

  static void checkSettings(Scenario scenario) {
    for (String key : scenario.settings().in(Scope.BROKER).keySet()) {
      if (RESERVED.matcher(key).matches()) {
        throw new BadInputException(
            "broker." + key + " cannot be set: the plug-in lays out the address and the files.");
      }
    }
  }

  /** Commands start in the host's folder, so "data" is there. */
  @Override
  public List<NodePlan> nodes() {
    List<String> setup =
        command(
            "initdb",
            "--pgdata=data",
            "--username=mqlab",
            "--auth=scram-sha-256",
            "--no-locale",
            "--pwfile=" + host.write("password", password));
    List<String> server = command("postgres", "-D", "data");
    Map<String, String> settings = new TreeMap<>(scenario.settings().in(Scope.BROKER));
    settings.put("listen_addresses", host.address());
    settings.put("port", Integer.toString(host.port(USUAL_PORT)));
    settings.put("unix_socket_directories", "");
    // Clients come from another address than the server's.
    settings.put("hba_file", "" + host.write("hba.conf", "host all mqlab all scram-sha-256\n"));
    // A log file becomes part of the node's log through a companion that prints it.
    Path log = host.write("postgres.log", "");
    List<String> follow = List.of("tail", "-n", "+1", "-F", log.toString());
    settings.put("logging_collector", "on");
    settings.put("log_directory", host.directory().toString());
    settings.put("log_filename", "postgres.log");
    // By default a killed server leaves its segments behind in /dev/shm.
    settings.putIfAbsent("dynamic_shared_memory_type", "mmap");
    settings.forEach((key, value) -> server.addAll(List.of("-c", key + "=" + value)));
    Map<String, String> variables =
        libraries.isEmpty()
            ? Map.of()
            : Map.of(
                "LD_LIBRARY_PATH",
                libraries.stream().map(Path::toString).collect(Collectors.joining(":")));
    // On SIGTERM it would wait for every session to end. SIGINT is its fast, clean shutdown.
    return List.of(
        new NodePlan(
            host.name(),
            List.of(setup),
            List.of(follow),
            server,
            variables,
            NodePlan.StopSignal.INT));
  }

  @Override
  public boolean ready() {
    try (Connection connection = source.getConnection()) {
      version = connection.getMetaData().getDatabaseProductVersion();
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }

  @Override
  public Session connect(String runName) {
    return PostgresSession.withTables(scenario, source, host.name());
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("broker", "PostgreSQL " + version);
  }

  /**
   * PostgreSQL refuses to run as root, which is what a node in mqlab's namespaces takes itself for.
   * In a user namespace of its own it has another number, and still owns the same files. Its shared
   * memory goes with the IPC namespace.
   */
  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (new UnixSystem().getUid() == 0) {
      command.addAll(List.of("unshare", "--map-user=nobody", "--map-group=65534", "--ipc", "--"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
