package io.mqlab.lab.relay;

import io.mqlab.api.Causes;
import io.mqlab.api.Daemons;
import io.mqlab.lab.relay.SocketTable.Socket;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.software.common.os.linux.LinuxInternetProtocolStats;
import oshi.software.os.InternetProtocolStats;

/**
 * Reads the machine's sockets, to tell the relay who is calling and to catch traffic that goes
 * around it. One reading serves all the connections that are waiting.
 */
final class SocketWatch implements Relay.Callers, AutoCloseable {
  // A reading can pass over a socket while others come and go.
  private static final int MOST_READINGS = 3;
  private static final int SECONDS_BETWEEN_CHECKS = 5;

  private record Question(Socket caller, Consumer<String> answer, int readings) {}

  private record Route(String node, int nodesPort) {}

  // On Linux that needs no native library, which a container may have no place to unpack.
  private final InternetProtocolStats system =
      SystemUtils.IS_OS_LINUX
          ? new LinuxInternetProtocolStats()
          : new SystemInfo().getOperatingSystem().getInternetProtocolStats();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("sockets"));
  private final Queue<Question> questions = new ConcurrentLinkedQueue<>();
  private final Map<Integer, Route> routes = new ConcurrentHashMap<>();
  private final Supplier<Map<Long, String>> servers;
  private final Supplier<Set<Integer>> relaysOwnPorts;
  // By who has reached them through the relay. A plug-in may watch its nodes on their peers' ports.
  private final Set<Integer> clientPorts = new HashSet<>();
  private final Set<Integer> peerPorts = new HashSet<>();
  private Set<Socket> suspects = Set.of();
  private volatile boolean carriesPeers;
  private volatile @Nullable String bypass;

  @SuppressWarnings("FutureReturnValueIgnored") // A reading keeps its failure as the bypass.
  SocketWatch(Supplier<Map<Long, String>> servers, Supplier<Set<Integer>> relaysOwnPorts) {
    this.servers = servers;
    this.relaysOwnPorts = relaysOwnPorts;
    thread.scheduleWithFixedDelay(
        this::read, SECONDS_BETWEEN_CHECKS, SECONDS_BETWEEN_CHECKS, TimeUnit.SECONDS);
  }

  void route(int relaysPort, String node, int nodesPort) {
    routes.put(relaysPort, new Route(node, nodesPort));
  }

  @Override
  public void identify(int callersPort, int relaysPort, Consumer<String> answer) {
    ask(new Question(new Socket(callersPort, relaysPort), answer, 1));
  }

  /** Whether a connection from one node to another has ever been told apart from the clients'. */
  boolean carriesPeers() {
    return carriesPeers;
  }

  /** Why the relay's rules cannot be trusted, once that has been seen. */
  Optional<String> bypass() {
    return Optional.ofNullable(bypass);
  }

  /** Brings {@link #bypass} up to now. A suspect must be seen twice. */
  synchronized void check() {
    read();
    if (!suspects.isEmpty()) {
      read();
    }
  }

  private synchronized void read() {
    Queue<Question> waiting = new ArrayDeque<>();
    for (Question next = questions.poll(); next != null; next = questions.poll()) {
      waiting.add(next);
    }
    try {
      SocketTable table = new SocketTable(system, servers.get());
      for (; !waiting.isEmpty(); waiting.remove()) {
        answer(waiting.element(), table);
      }
      findBypass(table);
    } catch (RuntimeException | LinkageError e) {
      bypass = "the relay could not tell who was calling: " + Causes.rootMessage(e);
      waiting.forEach(question -> question.answer.accept(RelayNetwork.UNKNOWN));
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void ask(Question question) {
    questions.add(question);
    thread.execute(
        () -> {
          if (!questions.isEmpty()) {
            read();
          }
        });
  }

  private void answer(Question question, SocketTable table) {
    Optional<String> owner = table.owner(question.caller);
    if (owner.isEmpty() && question.readings < MOST_READINGS) {
      ask(new Question(question.caller, question.answer, question.readings + 1));
      return;
    }
    String caller = owner.orElse(RelayNetwork.UNKNOWN);
    Route route = routes.get(question.caller.peersPort());
    if (route != null && RelayNetwork.isClient(caller)) {
      clientPorts.add(route.nodesPort);
    } else if (route != null && RelayNetwork.isHost(caller) && !caller.equals(route.node)) {
      carriesPeers = true;
      peerPorts.add(route.nodesPort);
    }
    question.answer.accept(caller);
  }

  private void findBypass(SocketTable table) {
    Set<Integer> own = relaysOwnPorts.get();
    Set<Socket> direct = new HashSet<>();
    for (Socket socket : table.established()) {
      String node = table.listener(socket.peersPort()).orElse(null);
      if (node == null || own.contains(socket.port())) {
        continue;
      }
      String caller = table.owner(socket).orElseThrow();
      if (RelayNetwork.isHost(caller) && !caller.equals(node)) {
        bypass = caller + " reached " + node + " around the relay, on port " + socket.peersPort();
      } else if (RelayNetwork.isClient(caller)
          && clientPorts.contains(socket.peersPort())
          && !peerPorts.contains(socket.peersPort())) {
        // It may be one of the relay's own that has just closed, and then it will not be seen
        // again.
        direct.add(socket);
        if (suspects.contains(socket)) {
          bypass = "a client reached " + node + " around the relay, on port " + socket.peersPort();
        }
      }
    }
    suspects = direct;
  }
}
