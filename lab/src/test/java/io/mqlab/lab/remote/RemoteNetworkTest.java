package io.mqlab.lab.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Zones;
import io.mqlab.lab.agent.Agent;
import io.mqlab.lab.host.ResourceUsage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class RemoteNetworkTest {
  private static final String PEER = InetAddress.getLoopbackAddress().getHostAddress();

  @Test
  void aCutIsInForceOnlyIfItCoversEveryConnectionBetweenTheNodes() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket caller = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket answered = listener.accept()) {
      int port = answered.getLocalPort();
      Set<Integer> ends = Set.of(port, caller.getLocalPort());
      List<ResourceUsage.Connection> open =
          ResourceUsage.connectionsUnder(ProcessHandle.current()).stream()
              .filter(it -> ends.contains(it.ownPort()))
              .toList();
      assertThat(open).hasSize(2);

      assertThat(cutHolds(open, PEER, Set.of(1))).as("on a port that nobody asked for").isFalse();
      assertThat(cutHolds(open, PEER, Set.of(1, port))).as("on the node's port").isTrue();
      assertThat(cutHolds(open, PEER, Set.of())).as("with all ports cut").isTrue();
      assertThat(cutHolds(open, "127.0.0.3", Set.of(1))).as("with a third party").isTrue();
    }
  }

  private static boolean cutHolds(
      List<ResourceUsage.Connection> open, String from, Set<Integer> ports) {
    Map<String, Object> answers = Map.of("block", 1, "dropped", 5L, "connections", open);
    Agent agent =
        (Agent)
            Proxy.newProxyInstance(
                Agent.class.getClassLoader(),
                new Class<?>[] {Agent.class},
                (proxy, method, arguments) -> answers.get(method.getName()));
    RemoteNetwork network =
        new RemoteNetwork(
            Map.of(
                "n1", new RemoteNetwork.Member(agent, () -> false, Set.of(from), "127.0.0.9"),
                "n2",
                    new RemoteNetwork.Member(agent, () -> false, Set.of("127.0.0.2"), "127.0.0.9")),
            ports,
            Set.of(22),
            Zones.NONE);
    network.cut("n1", "n2");
    return network.isAsPlanned("n1", "n2");
  }
}
