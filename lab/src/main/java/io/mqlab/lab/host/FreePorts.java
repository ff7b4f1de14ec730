package io.mqlab.lab.host;

import io.mqlab.api.CannotRunException;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Ports on loopback for programs that bind them later, and let go of them while they are down. */
public final class FreePorts {
  // The UDP port of the same number keeps other nodes and other runs off each, for as long as this
  // object lives.
  private final List<DatagramSocket> claims = new ArrayList<>();

  /** Below the range of outgoing ports, so that none takes it meanwhile. */
  public synchronized int claim() {
    Random random = new Random();
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = random.nextInt(20_000, 32_000);
      try (ServerSocket probe = new ServerSocket(port, 1, NetUtil.LOCALHOST4)) {
        claims.add(new DatagramSocket(port, probe.getInetAddress()));
        return port;
      } catch (IOException inUse) {
        // Another is tried.
      }
    }
    throw new CannotRunException("found no free port on loopback.");
  }
}
