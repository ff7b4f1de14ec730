package io.mqlab.lab.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Io;
import io.mqlab.lab.Parallel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;

/** Finds out, before any broker is there, who can reach a node's ports, and from what address. */
public final class PortProbes {
  private static final int ANSWER_MILLIS = 8000;
  private static final int LONGEST_ANSWER = 64;

  private final List<ServerSocket> listeners = new ArrayList<>();

  /** The caller's address, as each port that answers sees it. */
  public static Map<Integer, String> reach(String address, Set<Integer> ports) {
    Map<Integer, String> answers = new ConcurrentHashMap<>();
    Parallel.forEach(
        ports,
        port -> {
          try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, port), ANSWER_MILLIS);
            socket.setSoTimeout(ANSWER_MILLIS);
            String answer =
                new String(socket.getInputStream().readNBytes(LONGEST_ANSWER), UTF_8).strip();
            if (answer.matches("[\\d.]+")) {
              answers.put(port, answer);
            }
          } catch (IOException unreachable) {
            // It is left out.
          }
        });
    return answers;
  }

  synchronized void listen(String address, Set<Integer> ports) {
    listeners.forEach(IOUtils::closeQuietly);
    listeners.clear();
    for (int port : ports) {
      try {
        ServerSocket listener = new ServerSocket(port, 0, InetAddress.getByName(address));
        listeners.add(listener);
        Parallel.detach(() -> answer(listener));
      } catch (IOException e) {
        throw Io.failure("listen on " + address + ":" + port, e);
      }
    }
  }

  private static void answer(ServerSocket listener) {
    while (!listener.isClosed()) {
      try (Socket caller = listener.accept()) {
        String address = caller.getInetAddress().getHostAddress();
        caller
            .getOutputStream()
            .write(String.format("%-" + LONGEST_ANSWER + "s", address).getBytes(UTF_8));
        // Whoever closes first holds the port for a minute, so that is left to the caller.
        caller.setSoTimeout(ANSWER_MILLIS);
        caller.getInputStream().read();
      } catch (IOException closed) {
        // The next caller, if it is still listening.
      }
    }
  }
}
