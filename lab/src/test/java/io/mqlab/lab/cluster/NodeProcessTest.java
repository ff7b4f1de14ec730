package io.mqlab.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.host.LocalHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NodeProcessTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(NodePlan.StopSignal.class)
  @EnabledOnOs(OS.LINUX)
  void aGracefulStopDeliversThePlansSignal(NodePlan.StopSignal signal) {
    // A shell cannot trap a signal that it inherits as ignored.
    String server =
        "trap ': > stopped; exit' " + signal + "; : > up; for n in $(seq 300); do sleep 0.1; done";
    LocalHost host = LocalLab.onLoopback(List.of("n1"), folder).hosts().get(0);
    NodePlan plan =
        new NodePlan("n1", List.of(), List.of(), List.of("sh", "-c", server), Map.of(), signal);
    NodeProcess node =
        new NodeProcess(
            new ServerPlan(plan, plan, true, null),
            host,
            new NodeLog(folder.resolve("n1.log")),
            Clock.SYSTEM);
    Deadline deadline = Clock.SYSTEM.after(Duration.ofSeconds(20));
    try {
      node.start(deadline);
      deadline.await(() -> Files.exists(host.directory().resolve("up")));

      assertThat(node.stop(deadline::passed)).isTrue();
      assertThat(host.directory().resolve("stopped")).exists();
    } finally {
      node.end();
    }
  }
}
