package io.mqlab.lab.relay;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import oshi.software.os.InternetProtocolStats;
import oshi.software.os.InternetProtocolStats.IPConnection;
import oshi.software.os.InternetProtocolStats.TcpState;

/** This machine's TCP sockets at one moment, and the nodes whose processes own them. */
final class SocketTable {
  /** One end of a connection. All on loopback share an address, so two ports name it. */
  record Socket(int port, int peersPort) {}

  private final Map<Socket, IPConnection> connected = new HashMap<>();
  private final Map<Integer, Integer> listeners = new HashMap<>();
  private final Map<Long, String> servers;
  private final Map<Integer, String> owners = new HashMap<>();

  /** Reads it. The servers are the nodes' own processes, by id. */
  SocketTable(InternetProtocolStats system, Map<Long, String> servers) {
    this.servers = servers;
    for (IPConnection it : system.getConnections()) {
      if (it.getState() == TcpState.LISTEN) {
        listeners.put(it.getLocalPort(), it.getowningProcessId());
      } else if (it.getType().startsWith("tcp")) {
        connected.put(new Socket(it.getLocalPort(), it.getForeignPort()), it);
      }
    }
  }

  List<Socket> established() {
    return connected.entrySet().stream()
        .filter(it -> it.getValue().getState() == TcpState.ESTABLISHED)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A node, the clients or {@link RelayNetwork#UNKNOWN}; empty if the table lacks the socket. */
  Optional<String> owner(Socket socket) {
    return Optional.ofNullable(connected.get(socket))
        .map(
            it -> {
              if (it.getowningProcessId() > 0) {
                return ownerOf(it.getowningProcessId());
              }
              // An open socket with no owner in sight is another user's, and so no node's.
              return it.getState() == TcpState.ESTABLISHED
                  ? RelayNetwork.CLIENTS
                  : RelayNetwork.UNKNOWN;
            });
  }

  /** The node that listens there, if one does. */
  Optional<String> listener(int port) {
    return Optional.ofNullable(listeners.get(port)).map(this::ownerOf).filter(RelayNetwork::isHost);
  }

  private String ownerOf(int pid) {
    return owners.computeIfAbsent(
        pid,
        unused -> {
          Optional<ProcessHandle> process = ProcessHandle.of(pid);
          String otherwise = process.isPresent() ? RelayNetwork.CLIENTS : RelayNetwork.UNKNOWN;
          while (process.isPresent() && !servers.containsKey(process.get().pid())) {
            process = process.get().parent();
          }
          return process.map(it -> servers.get(it.pid())).orElse(otherwise);
        });
  }
}
