package io.mqlab.lab.relay;

import io.mqlab.api.Daemons;
import io.mqlab.api.scenario.Delay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** For {@code benchmarks/relay}: the one-way time of a link, as half of an echo's round trip. */
public final class LinkBenchmark {
  private LinkBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    try (ServerSocket node = new ServerSocket(0, 50, Relay.ADDRESS);
        Relay relay = new Relay((port, relaysPort, answer) -> answer.accept("client"), 1)) {
      Daemons.start("echo", () -> echo(node));
      int port = relay.listen(0, "node", node.getLocalPort());
      System.out.println("| Link | One way: median | p99 |\n|---|--:|--:|");
      print("Direct", node.getLocalPort(), 20_000);
      print("Relay", port, 20_000);
      for (String asked : List.of("1ms", "25ms", "100ms")) {
        Delay delay = Delay.parse(asked);
        LinkRule rule = new LinkRule((from, to) -> true, new LinkRule.Delayed(delay));
        relay.add(rule);
        print("Relay, with " + asked, port, (int) (2000 / delay.mean().toMillis()));
        relay.remove(rule);
      }
    }
  }

  private static void print(String link, int port, int trips) throws IOException {
    double[] millis = new double[trips];
    try (Socket socket = new Socket(Relay.ADDRESS, port)) {
      socket.setTcpNoDelay(true);
      for (int trip = -trips / 5; trip < trips; trip++) {
        long began = System.nanoTime();
        socket.getOutputStream().write(new byte[100]);
        socket.getInputStream().skipNBytes(100);
        millis[Math.max(0, trip)] = (double) (System.nanoTime() - began) / 2e6;
      }
    }
    Arrays.sort(millis);
    System.out.printf(
        Locale.ROOT,
        "| %s | %.3f ms | %.3f ms |%n",
        link,
        millis[trips / 2],
        millis[trips * 99 / 100]);
  }

  private static void echo(ServerSocket node) {
    while (!node.isClosed()) {
      try (Socket peer = node.accept()) {
        peer.setTcpNoDelay(true);
        peer.getInputStream().transferTo(peer.getOutputStream());
      } catch (IOException e) {
        if (!node.isClosed()) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
