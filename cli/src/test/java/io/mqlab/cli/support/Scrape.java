package io.mqlab.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.function.Predicate;

/** Reads what a process of the test serves over HTTP. */
public final class Scrape {
  private Scrape() {}

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** The metrics at this address, once they hold the text. */
  public static String await(String address, String text) {
    return await(address + "/metrics", page -> page.contains(text));
  }

  public static String await(String place, Predicate<String> wanted) {
    Deadline deadline = Clock.SYSTEM.after(Duration.ofMinutes(3));
    String page = read(place);
    while (!wanted.test(page) && !deadline.passed()) {
      deadline.atMost(Duration.ofMillis(300)).sleep();
      page = read(place);
    }
    assertThat(page).matches(wanted);
    return page;
  }

  private static String read(String place) {
    try (InputStream in = URI.create("http://" + place).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException notListeningYet) {
      return "";
    }
  }
}
