package io.mqlab.lab.agent;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.lab.cluster.Damage;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.NodeLog;
import io.mqlab.lab.cluster.NodeProcess;
import io.mqlab.lab.cluster.ServerPlan;
import io.mqlab.lab.host.MachineGauges;
import io.mqlab.lab.host.ResourceUsage;
import io.mqlab.lab.host.Volume;
import io.mqlab.lab.host.WholeMachineHost;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The agent itself. It runs its node with the same code as a run on one machine does. */
public final class HostAgent implements Agent {
  private static final int LOG_PIECE_BYTES = 256 << 10;
  private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

  private final Path state;
  private final UndoLog undo;
  private final Firewall firewall;
  private final Netem netem;
  private final PortProbes probes = new PortProbes();
  private volatile @Nullable WholeMachineHost host;
  private volatile @Nullable NodeProcess server;
  private volatile @Nullable UsersService service;
  private volatile boolean giveUp;
  private Supplier<Map<String, Double>> gauges = Map::of;
  private Map<String, Double> readings = Map.of();
  private Deadline nextReading = Clock.SYSTEM.after(Duration.ZERO);
  private long serial;

  private HostAgent(Path state) {
    this.state = state;
    this.undo = new UndoLog(state);
    this.firewall = new Firewall(undo);
    this.netem = new Netem(undo, firewall);
  }

  /**
   * Answers calls until the control node hangs up or falls silent. The process must then end, and
   * the script that started it undoes what is noted in the folder.
   */
  public static void serve(BufferedReader in, PrintWriter out, Path state) {
    HostAgent agent = new HostAgent(state);
    RpcServer calls = new RpcServer(agent, in, out);
    while (!calls.awaitHangUp(Duration.ofSeconds(1)) && calls.silence().compareTo(SILENCE) < 0) {
      agent.firewall.renewIfDue();
    }
  }

  @Override
  public Identity identify() {
    return new Identity(
        addresses()
            .filter(it -> !it.isLoopbackAddress() && !it.isLinkLocalAddress())
            .map(it -> it.getHostAddress().replaceFirst("%.*", ""))
            .toList(),
        System.getenv().keySet(),
        String.join(
            ", ",
            "Linux " + System.getProperty("os.version") + " " + System.getProperty("os.arch"),
            Words.count(Runtime.getRuntime().availableProcessors(), "core"),
            "Java " + Runtime.version()));
  }

  @Override
  public boolean answersTo(String name) {
    try {
      List<InetAddress> meant = List.of(InetAddress.getAllByName(name));
      return meant.stream().anyMatch(InetAddress::isLoopbackAddress)
          || addresses().anyMatch(meant::contains);
    } catch (IOException unknown) {
      return false;
    }
  }

  @Override
  public void listen(String address, Set<Integer> ports) {
    probes.listen(address, ports);
  }

  @Override
  public Map<Integer, String> reach(String address, Set<Integer> ports) {
    return PortProbes.reach(address, ports);
  }

  @Override
  public synchronized String prepare(
      String node, String address, @Nullable String dataDir, Volume.Kind volume) {
    Path scratch = dataDir == null ? state : privateFolderIn(Path.of(dataDir));
    WholeMachineHost made = new WholeMachineHost(node, scratch, address);
    undo.add("end the processes of " + node, made.killAll());
    // As if it had a neighbour, so that half of what could be taken is left to the host.
    made.mount(volume, 2);
    host = made;
    MachineGauges machine = new MachineGauges(node, Optional.of(scratch));
    gauges =
        () -> {
          Map<String, ProcessHandle> running =
              process().map(it -> Map.of(node, it)).orElse(Map.of());
          Map<String, Double> all = machine.read(running);
          all.putAll(MachineGauges.connections(running));
          all.put(Gauge.DISK_FREE.of(node), (double) scratch.toFile().getUsableSpace());
          return all;
        };
    return made.directory().toString();
  }

  @Override
  public void write(String fileName, byte[] bytes) {
    host().write(fileName, bytes);
  }

  @Override
  public String read(String fileName) {
    return host().read(fileName);
  }

  @Override
  public long bytesIn(String folderName) {
    return host().bytesIn(folderName);
  }

  @Override
  public double diskShare() {
    return host().diskShare();
  }

  @Override
  public void start(ServerPlan plan, String logCopy, long withinMillis) {
    NodeProcess node = new NodeProcess(plan, host(), new NodeLog(logFile(), logCopy), Clock.SYSTEM);
    server = node;
    node.start(Clock.SYSTEM.after(Duration.ofMillis(withinMillis)));
  }

  @Override
  public synchronized void adopt(String node, Hosts.Service commands) {
    service = new UsersService(commands, undo, state);
    MachineGauges machine = new MachineGauges(node, Optional.empty());
    gauges = () -> machine.read(Map.of());
  }

  @Override
  public Outcome act(Act act) {
    giveUp = act == Act.GIVE_UP;
    UsersService users = service;
    boolean done =
        giveUp || (users != null ? act(users, act) : act(Objects.requireNonNull(server), act));
    return new Outcome(done, status());
  }

  @Override
  public String damage(Damage damage, long seed) {
    return Objects.requireNonNull(server).damage(damage, seed).orElse("");
  }

  @Override
  public synchronized Status status() {
    if (nextReading.passed()) {
      nextReading = Clock.SYSTEM.after(BETWEEN_READINGS);
      readings = gauges.get();
    }
    UsersService users = service;
    NodeProcess own = server;
    return own != null
        ? new Status(++serial, own.state(), own.crash().orElse(null), readings)
        : users != null
            ? new Status(++serial, users.state(), users.crash(), readings)
            : new Status(++serial, Node.State.KILLED, null, readings);
  }

  @Override
  public byte[] log(long offset) {
    if (!Files.exists(logFile())) {
      return new byte[0];
    }
    try (InputStream log = Files.newInputStream(logFile())) {
      log.skipNBytes(offset);
      return log.readNBytes(LOG_PIECE_BYTES);
    } catch (IOException e) {
      throw Io.failure("read " + logFile(), e);
    }
  }

  @Override
  public List<ResourceUsage.Connection> connections() {
    return process().map(ResourceUsage::connectionsUnder).orElse(List.of());
  }

  @Override
  public int block(DropRule rule, Set<Integer> sshPorts) {
    return firewall.add(rule, sshPorts);
  }

  @Override
  public long dropped(int block) {
    return firewall.matched(block);
  }

  @Override
  public void unblock(int block) {
    firewall.remove(block);
  }

  @Override
  public void delay(
      Set<String> others,
      Set<Integer> ports,
      Set<Integer> sshPorts,
      long micros,
      long jitterMicros) {
    netem.set(
        DropRule.all(DropRule.Direction.TO_OTHERS, others, ports), sshPorts, micros, jitterMicros);
  }

  @Override
  public long delayed(Set<String> others) {
    return netem.delayed(others);
  }

  private boolean act(NodeProcess node, Act act) {
    switch (act) {
      case KILL -> {
        return node.kill();
      }
      case PAUSE -> {
        return node.pause();
      }
      case STOP -> {
        return node.stop(() -> giveUp);
      }
      case FILL_DISK -> {
        return node.fillDisk();
      }
      case UPGRADE, ROLL_BACK -> node.useRelease(act == Act.UPGRADE);
      case REPLACE_DISK -> node.replaceDisk();
      case SYNC -> host().volume().ifPresent(Volume::sync);
      case LOSE_UNSYNCED_WRITES -> node.loseUnsyncedWrites();
      case FREE_DISK -> node.freeDisk();
      case REVIVE -> node.revive();
      case END -> node.end();
      case GIVE_UP -> throw new IllegalArgumentException(act.toString());
    }
    return true;
  }

  private boolean act(UsersService users, Act act) {
    return switch (act) {
      case KILL -> users.kill();
      case PAUSE -> users.pause();
      case STOP -> users.stop(() -> giveUp);
      case REVIVE -> {
        users.revive();
        yield true;
      }

      default -> throw new IllegalArgumentException(act + " is not for the user's service");
    };
  }

  private Path privateFolderIn(Path parent) {
    Path folder =
        Io.attempt(
            "keep the node's data in " + parent,
            () -> Files.createTempDirectory(parent, "mqlab-data-"));
    undo.add("remove " + folder, List.of("rm", "-rf", "--", folder.toString()));
    return folder;
  }

  private Optional<ProcessHandle> process() {
    return Optional.ofNullable(server).flatMap(NodeProcess::handle);
  }

  private WholeMachineHost host() {
    return Objects.requireNonNull(host);
  }

  private Path logFile() {
    return state.resolve("node.log");
  }

  private static Stream<InetAddress> addresses() {
    return Io.attempt(
        "list the network interfaces",
        () -> NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses));
  }
}
