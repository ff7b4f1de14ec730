package io.mqlab.lab.host;

import io.mqlab.api.Address;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** A node on loopback, with ports of its own. */
public final class LoopbackHost extends LocalHost {
  private final Map<Integer, Integer> ports = new HashMap<>();
  private final FreePorts free = new FreePorts();

  private final Map<Integer, Integer> advertised = new HashMap<>();
  private final IntUnaryOperator expose;

  /** {@code expose} gives the port at which others reach one that the node binds. */
  public LoopbackHost(String name, Path scratch, IntUnaryOperator expose) {
    super(name, scratch);
    this.expose = expose;
  }

  @Override
  public String address() {
    return "127.0.0.1";
  }

  @Override
  public synchronized int port(int usual) {
    return ports.computeIfAbsent(usual, unused -> free.claim());
  }

  @Override
  public synchronized Address advertised(int usual) {
    return new Address(
        address(), advertised.computeIfAbsent(usual, it -> expose.applyAsInt(port(it))));
  }

  /** Fixes where others reach that port. Call it before {@link #advertised}. */
  public synchronized void advertise(int usual, int port) {
    advertised.put(usual, port);
  }

  /** The watcher joins the server's session, or a SIGKILL to mqlab's group would end only it. */
  @Override
  public ProcessBuilder builder(List<String> command, Optional<NodePlan.StopSignal> stop) {
    List<String> tied = enter(command);
    return Commands.builder(stop.map(signal -> Commands.inOwnSession(tied, signal)).orElse(tied));
  }

  @Override
  public List<String> enter(List<String> command) {
    return Commands.tiedToMqlab(command);
  }
}
