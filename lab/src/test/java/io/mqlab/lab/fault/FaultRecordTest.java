package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A fault's record and its progress notes tell what happened, whatever was planned. */
class FaultRecordTest {
  private final SimulatedCluster cluster = new SimulatedCluster(3, new SimulatedClock());

  @Test
  void theTimeInForceLeavesOutInjectingAndUndoing() {
    cluster.slowMs = 500;

    FaultRecord fault = run("bridge");

    assertThat(fault.inForceMs()).isEqualTo(1);
    assertThat(fault.endMs() - fault.startMs()).isEqualTo(2001);
  }

  @Test
  void aRollingRestartThatDiesOnItsFirstNodeNamesOnlyThatNode() {
    cluster.dieAtStart = Set.of("n1");

    FaultRecord fault = run("rolling-restart");

    assertThat(fault.nodes()).containsExactly("n1");
    assertThat(fault.description()).isEqualTo("n1 was restarted (n1 did not come back)");
    assertThat(cluster.announced).isNotEmpty().noneMatch(note -> note.contains("n3"));
  }

  @Test
  void aRestartThatBreaksOffIsRecordedAsFarAsItGot() {
    cluster.cannotStart = Set.of("n2");
    Nemesis nemesis =
        new Nemesis(
            plan("rolling-restart"), Timeouts.SHORT, 1, cluster.targets(), cluster, cluster.clock);

    assertThatThrownBy(() -> nemesis.run(0)).hasMessage("cannot start n2");

    FaultRecord fault = nemesis.records().get(0);
    assertThat(fault.description()).isEqualTo("n1 was restarted, and n2 was stopped");
    assertThat(fault.doubt()).isNotNull();
  }

  @Test
  void aNodeThatWouldNotStopIsSaidToHaveBeenKilled() {
    cluster.ignoreSignals = Set.of("n2");

    assertThat(run("rolling-restart").description())
        .isEqualTo("n1 was restarted, and n2 was killed for not stopping");
  }

  @Test
  void aKillThatMissedDidNothing() {
    cluster.ignoreSignals = Set.of("n1");

    FaultRecord fault = run("kill-leader");

    assertThat(fault.nodes()).isEmpty();
    assertThat(fault.description()).isEqualTo("nothing was done");
    assertThat(fault.inForceMs()).isZero();
    assertThat(cluster.announced).contains("kill-leader: nothing was done; n1 could not be killed");
  }

  @Test
  void aPowerCutNamesOnlyTheNodesThatItReached() {
    cluster.ignoreSignals = Set.of("n2");

    assertThat(run("crash-all-nodes").description()).isEqualTo("n1 and n3 lost power");
  }

  @Test
  void aCutThatDidNotHoldIsNotToldAsOneThatDid() {
    cluster.cutsWork = false;

    assertThat(run("partition-leader").description())
        .isEqualTo("an attempt was made to cut links of n1");
  }

  @Test
  void aReplicaThatCouldNotBeRemovedIsNotNamed() {
    cluster.removeFailure = Optional.of("refused");

    FaultRecord fault = run("membership");

    assertThat(fault.nodes()).isEmpty();
    assertThat(fault.description()).isEqualTo("the leadership was moved");
  }

  @Test
  void aReplicaThatCouldNotBeAddedIsOnlyRemoved() {
    cluster.addFailure = Optional.of("refused");

    assertThat(run("membership").description()).endsWith(" was removed");
  }

  @Test
  void aFailoverInARollingRestartIsTimedFromTheLeadersTurn() {
    cluster.leader = "n3";
    cluster.failoverAfterMs = Long.MAX_VALUE;
    cluster.stopTakesMs = 300;
    cluster.slowMs = 8000;

    FaultRecord fault = run("rolling-restart");

    long turn = fault.startMs() + 2 * 8300;
    assertThat(fault.failover()).isEqualTo(new Failover("n3", "n1", turn + 300, turn));
    assertThat(fault.inForceMs()).isEqualTo(3 * 8300);
  }

  @Test
  void aMoveOfLeadershipIsTimedApartFromTheRestOfTheChange() {
    cluster.failoverAfterMs = Long.MAX_VALUE;
    cluster.stopTakesMs = 300;
    cluster.slowMs = 25_000;

    FaultRecord fault = run("membership");

    assertThat(fault.failover())
        .isEqualTo(new Failover("n1", "n2", fault.startMs() + 300, fault.startMs()));
  }

  private FaultRecord run(String kind) {
    return cluster.run(plan(kind), 1).get(0);
  }

  private static FaultPlan plan(String kind) {
    return SimulatedCluster.plan(
        List.of(Faults.kind(kind)),
        Optional.of(Duration.ofMillis(1)),
        Duration.ofSeconds(3),
        1,
        List.of());
  }
}
