package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Release;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartTest {
  private final SimulatedCluster cluster = new SimulatedCluster(2, new SimulatedClock());
  private boolean finalizes = true;

  private List<FaultRecord> upgrade(AfterUpgrade ending, String... steps) {
    cluster.servers =
        new Servers() {
          @Override
          public String release(boolean upgraded) {
            return upgraded ? "2.0" : "1.0";
          }

          @Override
          public Optional<String> finalizeUpgrade(Deadline deadline) {
            cluster.events.add("finalize");
            if (!finalizes) {
              throw new CannotRunException("it said no");
            }
            return Optional.of("the format went up");
          }
        };
    return cluster.run(
        new FaultPlan(
            List.of(Faults.kind("rolling-restart")),
            Optional.empty(),
            Duration.ZERO,
            1,
            List.of(),
            Stream.of(steps).map(it -> Step.parse(it, Faults::kind)).toList(),
            Map.of(),
            Optional.of(new Release("2.0", null)),
            ending),
        1);
  }

  @Test
  void anUpgradeIsFinalizedOnceEveryNodeHasIt() {
    assertThat(upgrade(AfterUpgrade.FINALIZE, "then rolling-restart n1", "then rolling-restart n2"))
        .extracting(FaultRecord::description)
        .containsExactly(
            "n1 was restarted, from 1.0 to 2.0; n2 was not, so that was not finalized",
            "n2 was restarted, from 1.0 to 2.0; that was finalized: the format went up");
    assertThat(cluster.events)
        .containsSubsequence("upgrade n2", "revive n2", "finalize")
        .containsOnlyOnce("finalize");
  }

  @Test
  void oneThatCannotBeFinalizedIsInDoubt() {
    finalizes = false;

    assertThat(upgrade(AfterUpgrade.FINALIZE).get(0).doubt())
        .isEqualTo("the upgrade could not be finalized: it said no");
  }

  @Test
  void aRollbackComesBeforeAnyFinalizing() {
    assertThat(upgrade(AfterUpgrade.ROLLBACK).get(0).description())
        .endsWith("from 1.0 to 2.0; then n1 and n2 were restarted in turn, back to 1.0");
    assertThat(cluster.events)
        .containsSubsequence("upgrade n1", "upgrade n2", "roll back n1", "roll back n2")
        .doesNotContain("finalize");
  }
}
