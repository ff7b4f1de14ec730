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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** In the protocol of these tests, a request is its kind's initial, a digit and so many letters. */
@Timeout(60)
class AppLinksTest {
  private static final List<Requests.Kind> KINDS =
      List.of(Requests.Kind.SEND, Requests.Kind.COMMIT, Requests.Kind.OTHER);
  private static final Requests PROTOCOL =
      bytes ->
          bytes.remaining() < 2
              ? null
              : new Requests.Request(
                  2L + bytes.get(1) - '0', KINDS.get("SCO".indexOf(bytes.get(0))));

  private final Map<AppLinks.Passage, String> seen = new ConcurrentHashMap<>();

  @Test
  void theGateStopsBeforeASendHoweverTheBytesAreCut() {
    String requests = "O3SSSC0O1CC2SSS4abcdC0";
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Requests.Kind> passed = new ArrayList<>();
      RequestGate gate = new RequestGate(PROTOCOL, it -> passed.add(it.kind()));
      int at = 0;
      for (boolean open = true; open; ) {
        int offered = 1 + random.nextInt(Math.min(8, requests.length() - at));
        ByteBuffer bytes = ByteBuffer.wrap(requests.getBytes(US_ASCII), at, offered);
        int admitted = gate.admit(bytes, it -> it.kind() == Requests.Kind.SEND);
        at += admitted;
        open = admitted == offered;
      }
      // The first byte alone says nothing yet.
      assertThat(at).as("seed %s", seed).isBetween(14, 15);
      assertThat(passed).hasSize(4).doesNotContain(Requests.Kind.SEND);

      gate.admit(ByteBuffer.wrap(requests.substring(at).getBytes(US_ASCII)), kind -> false);
      assertThat(passed).endsWith(Requests.Kind.SEND, Requests.Kind.COMMIT).hasSize(6);
    }
  }

  @Test
  void heldSendsDieWithTheInstanceWhileItsCommitsOnAnotherConnectionArrive() throws IOException {
    try (Relay relay = new Relay((port, own, answer) -> answer.accept(AppLinks.caller("app1")), 1);
        ServerSocket node = new ServerSocket(0, 50, Relay.ADDRESS)) {
      AppLinks links =
          relay.follow(
              PROTOCOL,
              (how, bytes) -> seen.merge(how, US_ASCII.decode(bytes).toString(), String::concat));
      int port = relay.listen(0, "n1", node.getLocalPort());
      try (Socket producer = new Socket(Relay.ADDRESS, port);
          Socket sends = node.accept();
          Socket consumer = new Socket(Relay.ADDRESS, port);
          Socket commits = node.accept()) {
        try (AppLinks.Hold hold = links.hold(List.of("app1"), any -> true, Requests.Kind.SEND)) {
          write(producer, "O1aS4slow");
          await().until(hold::hadEffect);
        }
        assertThat(sends.getInputStream().readNBytes(9)).asString(US_ASCII).isEqualTo("O1aS4slow");

        try (AppLinks.Hold hold = links.hold(List.of("app1"), any -> true, Requests.Kind.SEND)) {
          write(producer, "S4lostC0");
          await().until(hold::hadEffect);
          assertThat(links.lastCommitNanos("app1")).isEmpty();
          write(consumer, "C0");
          assertThat(commits.getInputStream().readNBytes(2)).hasSize(2);
          assertThat(links.lastCommitNanos("app1")).isPresent();
          hold.discard();
        }
        assertThatThrownBy(() -> sends.getInputStream().read()).isInstanceOf(SocketException.class);
        assertThat(seen.get(AppLinks.Passage.TO_BROKER)).contains("S4slow").doesNotContain("lost");
        assertThat(seen.get(AppLinks.Passage.DROPPED)).contains("S4lostC0").doesNotContain("slow");
      }
    }
  }

  private static void write(Socket socket, String requests) throws IOException {
    socket.getOutputStream().write(requests.getBytes(US_ASCII));
  }
}
