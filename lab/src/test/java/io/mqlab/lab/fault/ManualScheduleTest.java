package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.control.FaultRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualScheduleTest {
  private final SimulatedCluster cluster = new SimulatedCluster(3, Clock.SYSTEM);
  private final List<String> told = new ArrayList<>();
  private Optional<String> linkObstacle = Optional.empty();
  private boolean gone;
  private final ManualSchedule schedule =
      new ManualSchedule(
          new Nemesis(
              SimulatedCluster.plan(
                  List.of(Faults.kind("restart")), Optional.empty(), Duration.ZERO, 1, List.of()),
              Timeouts.SHORT,
              1,
              cluster.targets(),
              cluster,
              cluster.clock),
          () -> linkObstacle);

  @AfterEach
  void stop() {
    cluster.stopAtMs = Long.MIN_VALUE;
    schedule.close();
  }

  @Test
  void aFaultIsInForceWhenItsOrderReturnsAndRolesCarryOver() {
    order("kill the leader");
    order("pause others");
    assertThat(cluster.states)
        .containsEntry("n1", Node.State.KILLED)
        .containsEntry("n3", Node.State.PAUSED);

    order("heal n1");
    assertThat(told).last().isEqualTo("Still in force: hammer-time on n2 and n3.");
    order("heal");
    assertThat(cluster.states.values()).containsOnly(Node.State.RUNNING);
    assertThat(told).last().isEqualTo("The cluster is whole.");
  }

  @Test
  void aHealWaitsForTheReplicasToCatchUp() {
    order("kill n2");
    cluster.catchingUpUntilMs = cluster.clock.millis() + 300;
    order("heal");

    assertThat(cluster.clock.millis()).isGreaterThanOrEqualTo(cluster.catchingUpUntilMs);
  }

  @Test
  void aFaultThatTookOnlyInPartIsUndone() {
    order("kill n2");

    assertThatThrownBy(() -> order("kill n2 n3"))
        .isInstanceOf(CannotRunException.class)
        .hasMessageContainingAll(
            "n2 could not be killed", "undone", "Still in force: kill-node on n2.");
    assertThat(cluster.states)
        .containsEntry("n2", Node.State.KILLED)
        .containsEntry("n3", Node.State.RUNNING);
  }

  @Test
  void aCutThatLeftAWayOpenIsNoSuccess() {
    cluster.cutsWork = false;
    assertThatThrownBy(() -> order("cut n2")).hasMessageContaining("was not as planned");
    assertThat(cluster.cuts).isEmpty();

    linkObstacle = Optional.of("n1 went around");
    assertThatThrownBy(() -> order("delay n2")).hasMessageContaining("because n1 went around");
  }

  @Test
  void stepsOfOneOrderWaitForEachOtherAndHaveItsOptions() {
    order("kill n2 for 30ms, restart it, delay n3");

    assertThat(cluster.events)
        .containsSubsequence("end kill-node [n2]", "end restart [n2]", "begin delay [n3]");
    assertThat(cluster.cuts).containsExactly("n3 is late by 7ms");
  }

  @Test
  void whatIsNotYetDueIsDroppedWithItsCaller() {
    gone = true;
    order("after 1h kill n2");

    assertThat(cluster.events).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'kill n1, kill n9', unknown node",
    "restart it, mean nothing",
    "at 0 kill n2, too late",
    "partition-majorities-ring, at least 4 nodes",
    "'kill n1, crash n2', no disks of their own",
    "disk-full, no disks of their own",
    "packet-loss, cannot drop packets",
    "kill-consumer, clients are yours",
    "membership, does not move"
  })
  void anOrderThatCannotBePlayedIsRefusedWhole(String steps, String why) {
    assertThatThrownBy(() -> order(steps))
        .isInstanceOf(MqlabException.class)
        .hasMessageContaining(why);
    assertThat(cluster.events).isEmpty();
  }

  private void order(String steps) {
    schedule.play(
        new FaultRequest(steps, Optional.empty(), Map.of()).parse(),
        Map.of("delay", "7ms"),
        new ManualSchedule.Caller() {
          @Override
          public void before(Step step) {}

          @Override
          public void tell(String text) {
            told.add(text);
          }

          @Override
          public boolean gone() {
            return gone;
          }
        });
  }
}
