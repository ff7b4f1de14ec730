package io.mqlab.lab.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Network;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who is at each end, with real processes for nodes. */
@Timeout(60)
class RelayNetworkIT {
  // Echoes on a port that it prints. For each port that it is told, it says whether that echoes.
  private static final String NODE =
      """
      import socket, sys, threading
      server = socket.create_server(("127.0.0.1", 0))
      def echo(peer):
          while data := peer.recv(1): peer.send(data)
      def serve():
          while True: threading.Thread(target=echo, args=server.accept()[:1], daemon=True).start()
      threading.Thread(target=serve, daemon=True).start()
      print(server.getsockname()[1], flush=True)
      kept = []
      for line in sys.stdin:
          port, seconds = line.split()
          kept.append(socket.create_connection(("127.0.0.1", int(port)), float(seconds)))
          kept[-1].send(b"x")
          try: print(kept[-1].recv(1) == b"x", flush=True)
          except socket.timeout: print(False, flush=True)
      """;

  private final Map<Long, String> servers = new ConcurrentHashMap<>();
  private RelayNetwork network = new RelayNetwork(Zones.NONE, 1, () -> servers);

  private record Node(Process process, BufferedReader out, int ownPort, int port) {
    boolean reaches(int port, boolean expected) throws IOException {
      new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true)
          .println(port + " " + (expected ? 30 : 0.5));
      return Boolean.parseBoolean(out.readLine());
    }
  }

  @AfterEach
  void end() {
    network.close();
    servers
        .keySet()
        .forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
  }

  @Test
  void aCutHoldsOnlyItsOwnPairAndNoClient() throws IOException {
    Node n1 = start("n1");
    Node n2 = start("n2");
    Node n3 = start("n3");
    Network.Rule cut = network.cut("n1", "n2");

    assertThat(n1.reaches(n2.port, false)).isFalse();
    assertThat(n2.reaches(n1.port, false)).isFalse();
    assertThat(n3.reaches(n2.port, true)).isTrue();
    assertThat(clientReaches(n2.port, 30_000)).isTrue();
    assertThat(cut.end()).isTrue();
    assertThat(n1.reaches(n2.port, true)).isTrue();
  }

  @Test
  void droppedAnswersSpareTheOtherNodes() throws IOException {
    Node n1 = start("n1");
    Node n2 = start("n2");
    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), n1.port)) {
      client.getOutputStream().write(1);
      assertThat(client.getInputStream().read()).isEqualTo(1);
      Network.Rule rule = network.dropAnswers("n1");
      assertThat(rule.hadEffect()).isFalse();

      client.getOutputStream().write(2);
      assertThat(n2.reaches(n1.port, true)).isTrue();
      client.setSoTimeout(500);
      assertThatThrownBy(() -> client.getInputStream().read())
          .isInstanceOf(SocketTimeoutException.class);
      assertThat(rule.end()).isTrue();
    }
  }

  @Test
  void aCutThatANodeGoesAroundHadNoEffect() throws IOException {
    Node n1 = start("n1");
    Node n2 = start("n2");
    assertThat(n1.reaches(n2.port, true)).isTrue();
    Network.Rule cut = network.cut("n1", "n2");

    assertThat(n1.reaches(n2.ownPort, true)).isTrue();
    assertThat(network.isAsPlanned("n1", "n2")).isFalse();
    assertThat(cut.end()).isFalse();
    assertThat(network.bypass()).contains("n1 reached n2 around the relay, on port " + n2.ownPort);
  }

  @Test
  void aClientThatGoesAroundIsSeen() throws IOException {
    Node n1 = start("n1");
    assertThat(clientReaches(n1.port, 30_000)).isTrue();
    Network.Rule rule = network.dropAnswers("n1");
    try (Socket direct = new Socket(InetAddress.getLoopbackAddress(), n1.ownPort)) {
      assertThat(direct.isConnected()).isTrue();
      assertThat(rule.end()).isFalse();
    }
    assertThat(network.bypass().orElseThrow()).startsWith("a client reached n1 around the relay");
  }

  @Test
  void aCutProvesNothingIfNoNodeWasEverSeenToCallAnother() throws IOException {
    assertThat(clientReaches(start("n1").port, 30_000)).isTrue();

    assertThat(network.cut("n1", "n2").end()).isFalse();
  }

  @Test
  void aDelayBetweenZonesIsInDoubtUntilItHasMetTraffic() throws IOException {
    network.close();
    network = new RelayNetwork(new Zones(2, Delay.parse("1ms"), Delay.NONE), 1, () -> servers);
    Node n1 = start("n1");
    assertThat(start("n3").reaches(n1.port, true)).isTrue();
    assertThat(network.bypass().orElseThrow()).contains("no traffic from one zone to another");

    assertThat(start("n2").reaches(n1.port, true)).isTrue();
    assertThat(network.bypass()).isEmpty();
  }

  private Node start(String name) throws IOException {
    Process process = Commands.start(List.of("python3", "-c", NODE));
    servers.put(process.pid(), name);
    BufferedReader out = process.inputReader(StandardCharsets.UTF_8);
    int ownPort = Integer.parseInt(out.readLine());
    return new Node(process, out, ownPort, network.listen(0, name, ownPort));
  }

  private static boolean clientReaches(int port, int waitMs) throws IOException {
    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
      client.setSoTimeout(waitMs);
      client.getOutputStream().write(1);
      return client.getInputStream().read() == 1;
    }
  }
}
