package io.mqlab.lab.relay;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.broker.Requests;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each request is one letter: S for a send, and C for a commit. */
class RequestTrapTest {
  private static final Requests PROTOCOL =
      bytes ->
          new Requests.Request(
              1,
              bytes.get(0) == 'S' ? Requests.Kind.SEND : Requests.Kind.COMMIT,
              Character.toString(bytes.get(0)),
              "");

  private final Relay relay =
      new Relay((port, own, answer) -> answer.accept(RelayNetwork.CLIENTS), 1);
  private ServerSocket node;
  private int port;

  @BeforeEach
  void listen() throws IOException {
    relay.read(PROTOCOL);
    node = new ServerSocket(0, 50, Relay.ADDRESS);
    port = relay.listen(0, "n1", node.getLocalPort());
  }

  @AfterEach
  void close() throws IOException {
    relay.close();
    node.close();
  }

  @Test
  void aLateRequestArrivesOnlyOnceItsClientHasGivenUpAndItsRetryPasses() throws IOException {
    RequestTrap trap = RequestTrap.late(PROTOCOL, List.of("C"), new Random(1));
    relay.requestFaults().orElseThrow().set(trap);
    try (Socket first = new Socket(Relay.ADDRESS, port);
        Socket firstAtNode = node.accept();
        Socket second = new Socket(Relay.ADDRESS, port);
        Socket secondAtNode = node.accept()) {
      write(first, "SC");
      assertThat(read(firstAtNode, 1)).isEqualTo("S");
      write(second, "CS");
      assertThat(read(secondAtNode, 2)).isEqualTo("CS");
      assertSilent(firstAtNode);
      assertThat(trap.effects()).isZero();

      first.shutdownOutput();
      assertThat(read(firstAtNode, 2)).isEqualTo("C");
      await().until(() -> trap.effects() == 1);
    }
  }

  @Test
  void aRequestThatNoOneGaveUpOnWasOnlySlow() throws IOException {
    RequestTrap trap = RequestTrap.late(PROTOCOL, List.of("C"), new Random(1));
    Runnable end = relay.requestFaults().orElseThrow().set(trap);
    try (Socket client = new Socket(Relay.ADDRESS, port);
        Socket atNode = node.accept()) {
      write(client, "SCS");
      assertThat(read(atNode, 1)).isEqualTo("S");
      end.run();
      assertThat(read(atNode, 2)).isEqualTo("CS");
      assertThat(trap.effects()).isZero();
    }
  }

  @Test
  void aLostResponseNeverArrives() throws IOException {
    RequestTrap trap = RequestTrap.lost(PROTOCOL, List.of("S"));
    relay.requestFaults().orElseThrow().set(trap);
    try (Socket client = new Socket(Relay.ADDRESS, port);
        Socket atNode = node.accept()) {
      write(client, "S");
      assertThat(read(atNode, 1)).isEqualTo("S");
      write(atNode, "ok");
      assertSilent(client);
      client.shutdownOutput();
      assertThatThrownBy(() -> read(client, 1)).isInstanceOf(SocketException.class);
      await().until(() -> trap.effects() == 1);
    }
  }

  private static void assertSilent(Socket socket) throws IOException {
    socket.setSoTimeout(200);
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
  }

  private static String read(Socket socket, int bytes) throws IOException {
    socket.setSoTimeout(20_000);
    return new String(socket.getInputStream().readNBytes(bytes), US_ASCII);
  }

  private static void write(Socket socket, String requests) throws IOException {
    socket.getOutputStream().write(requests.getBytes(US_ASCII));
  }
}
