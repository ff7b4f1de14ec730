package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FaultTargetTest {
  private final SimulatedCluster cluster = new SimulatedCluster(3, new SimulatedClock());

  private List<FaultRecord> killTheController(Optional<String> holder) {
    cluster.plannedMs = 30_000;
    cluster.servers =
        new Servers() {
          @Override
          public Optional<String> holder(Step.Role role) {
            return holder;
          }
        };
    return cluster.run(
        new FaultPlan(
            List.of(Faults.kind("kill-node")),
            Optional.of(Duration.ofSeconds(1)),
            Duration.ofSeconds(1),
            1,
            List.of(Step.Role.CONTROLLER),
            List.of(),
            Map.of(),
            Optional.empty(),
            AfterUpgrade.NONE),
        1);
  }

  @Test
  void everyFaultStrikesTheRoleAndSaysSo() {
    assertThat(killTheController(Optional.of("n3")))
        .hasSizeGreaterThan(5)
        .allMatch(it -> it.description().equals("n3 was killed (the controller)"))
        .allMatch(it -> "controller".equals(it.role()));
  }

  @Test
  void noOtherNodeIsStruckInItsPlace() {
    assertThat(killTheController(Optional.empty()))
        .isNotEmpty()
        .allMatch(it -> it.nodes().isEmpty() && it.doubt() != null);
  }
}
