package io.mqlab.lab.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.Delay;
import io.mqlab.lab.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The relay between real sockets, with "a" calling "b". Times are held only to lower bounds. */
@Timeout(60)
class RelayTest {
  private final Relay relay = new Relay((port, relaysPort, answer) -> answer.accept("a"), 1);
  private ServerSocket node;
  private int port;

  @BeforeEach
  void listen() throws IOException {
    node = new ServerSocket(0, 50, Relay.ADDRESS);
    port = relay.listen(0, "b", node.getLocalPort());
  }

  @AfterEach
  void close() throws IOException {
    relay.close();
    node.close();
  }

  @Test
  void carriesEveryByteInOrderUnderJitterAndPassesAHalfCloseOn() throws IOException {
    add("a", new LinkRule.Delayed(Delay.parse("3ms+-3ms")));
    byte[] sent = new byte[10 << 20];
    new Random(1).nextBytes(sent);
    try (Socket caller = call();
        Socket callee = node.accept()) {
      CompletableFuture<Void> writing =
          inBackground(
              () -> {
                caller.getOutputStream().write(sent);
                caller.shutdownOutput();
              });
      assertThat(callee.getInputStream().readAllBytes()).isEqualTo(sent);
      writing.join();

      callee.getOutputStream().write(7);
      callee.close();
      assertThat(caller.getInputStream().readAllBytes()).containsExactly(7);
    }
  }

  @Test
  void aHoldKeepsDataAndTheCloseOfOneDirectionUntilItIsRemoved() throws IOException {
    try (Socket caller = call();
        Socket callee = node.accept()) {
      LinkRule hold = add("a", new LinkRule.Hold());
      caller.getOutputStream().write(1);
      caller.shutdownOutput();
      callee.getOutputStream().write(2);

      assertThat(caller.getInputStream().read()).isEqualTo(2);
      await().until(hold::heldUpData);
      assertSilent(callee);
      relay.remove(hold);
      assertThat(callee.getInputStream().readAllBytes()).containsExactly(1);
    }
  }

  // The cut races with the relay's own call to the node, and either may come first.
  @RepeatedTest(20)
  void aResetWaitsForTheHealAndArrivesAsAReset() throws IOException {
    try (Socket caller = call();
        Socket callee = node.accept()) {
      LinkRule hold = add("b", new LinkRule.Hold());
      callee.setSoLinger(true, 0);
      callee.close();

      assertSilent(caller);
      relay.remove(hold);
      assertThatThrownBy(() -> caller.getInputStream().read()).isInstanceOf(SocketException.class);
    }
  }

  @Test
  void aCallerThatOnlyWritesLearnsThatTheNodeHasClosed() throws IOException {
    try (Socket caller = call()) {
      node.accept().close();
      assertThat(caller.getInputStream().read()).isEqualTo(-1);

      assertThatThrownBy(
              () -> {
                for (int write = 0; write < 2000; write++) {
                  caller.getOutputStream().write(1);
                  Thread.sleep(10);
                }
              })
          .isInstanceOf(SocketException.class);
    }
  }

  @Test
  void aCallerThatGivesUpDuringACutNeverReachesTheNode() throws IOException {
    LinkRule hold = add("b", new LinkRule.Hold());
    try (Socket impatient = call();
        Socket patient = call()) {
      impatient.getOutputStream().write(1);
      impatient.shutdownOutput();
      patient.getOutputStream().write(2);
      assertThatThrownBy(() -> impatient.getInputStream().read())
          .isInstanceOf(SocketException.class);

      relay.remove(hold);
      try (Socket callee = node.accept()) {
        assertThat(callee.getInputStream().read()).isEqualTo(2);
      }
      node.setSoTimeout(200);
      assertThatThrownBy(node::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void aNodeThatIsDownResetsTheCaller() throws IOException {
    node.close();
    assertThatThrownBy(
            () -> {
              try (Socket caller = call()) {
                caller.getInputStream().read();
              }
            })
        .isInstanceOf(SocketException.class);
  }

  @Test
  void aHeldSenderFeelsBackPressureAndLosesNothing() throws IOException {
    long all = 200 << 20;
    AtomicLong written = new AtomicLong();
    try (Socket caller = call();
        Socket callee = node.accept()) {
      LinkRule hold = add("a", new LinkRule.Hold());
      CompletableFuture<Void> writing =
          inBackground(
              () -> {
                for (byte[] block = new byte[1 << 20];
                    written.get() < all;
                    written.addAndGet(block.length)) {
                  caller.getOutputStream().write(block);
                }
              });
      await().until(hold::heldUpData);
      // The kernel's buffers take some megabytes too.
      await().during(Duration.ofMillis(500)).until(() -> written.get() < 32 << 20);

      relay.remove(hold);
      callee.getInputStream().skipNBytes(all);
      writing.join();
    }
  }

  @Test
  void delaysAddUpInTheirOwnDirection() throws IOException {
    add("a", new LinkRule.Delayed(Delay.parse("40ms")));
    add("a", new LinkRule.Delayed(Delay.parse("30ms")));
    LinkRule back = add("b", new LinkRule.Delayed(Delay.parse("1s")));
    try (Socket caller = call();
        Socket callee = node.accept()) {
      long began = System.nanoTime();
      caller.getOutputStream().write(1);

      assertThat(callee.getInputStream().read()).isEqualTo(1);
      assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(70));
      assertThat(back.heldUpData()).isFalse();
    }
  }

  @Test
  void connectionsShareARate() throws IOException {
    LinkRule slow = add("a", new LinkRule.Slowed(100_000));
    try (Socket one = call();
        Socket first = node.accept();
        Socket other = call();
        Socket second = node.accept()) {
      long began = System.nanoTime();
      one.getOutputStream().write(new byte[20_000]);
      other.getOutputStream().write(new byte[20_000]);
      first.getInputStream().skipNBytes(20_000);
      second.getInputStream().skipNBytes(20_000);

      assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(390));
      assertThat(slow.heldUpData()).isTrue();
    }
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    assertThatThrownBy(() -> relay.listen(port, "c", 1))
        .isInstanceOf(CannotRunException.class)
        .hasMessageContaining("127.0.0.1:" + port);
  }

  private interface Io {
    void run() throws IOException;
  }

  private static CompletableFuture<Void> inBackground(Io task) {
    return Parallel.begin(
        () -> {
          try {
            task.run();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static void assertSilent(Socket socket) throws IOException {
    socket.setSoTimeout(200);
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    socket.setSoTimeout(0);
  }

  private LinkRule add(String sender, LinkRule.Effect effect) {
    LinkRule rule = new LinkRule((from, to) -> from.equals(sender), effect);
    relay.add(rule);
    return rule;
  }

  private Socket call() throws IOException {
    return new Socket(node.getInetAddress(), port);
  }
}
