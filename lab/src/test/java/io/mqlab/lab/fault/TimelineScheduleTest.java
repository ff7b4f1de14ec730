package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Step;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Steps run on threads of their own, so these look at the order of events and not at times. */
class TimelineScheduleTest {
  private final Clock clock =
      new Clock() {
        private final long origin = Clock.SYSTEM.nanos();

        @Override
        public long nanos() {
          return Clock.SYSTEM.nanos() - origin;
        }

        @Override
        public void pause(long nanos) {
          Clock.SYSTEM.pause(nanos);
        }
      };
  private SimulatedCluster cluster = new SimulatedCluster(3, clock);

  @Test
  void itIsTheNodeThatTheLastFaultStruck() {
    play("at 0.01 s cut the leader, at 0.05 s heal, then restart it");

    assertThat(cluster.events)
        .containsExactly(
            "begin partition-random-node [n1]",
            "end partition-random-node [n1]",
            "begin restart [n1]",
            "stop n1",
            "revive n1",
            "end restart [n1]");
  }

  @Test
  void aNodeStaysDownUntilTheLastFaultOnItHasEnded() {
    play("at 0 pause n2, then kill n2 for 10ms, then kill n3 for 10ms, then heal n2");

    assertThat(cluster.events)
        .filteredOn(event -> event.startsWith("revive"))
        .containsExactly("revive n3", "revive n2");
  }

  @Test
  void aHealOfOneNodeLeavesTheOthersFaults() {
    play("at 0 kill followers, then cut others, then heal it, then pause n1 for 1ms, then heal");

    assertThat(cluster.events)
        .containsSubsequence(
            "begin kill-node [n2, n3]",
            "end partition-random-node [n1]",
            "end hammer-time [n1]",
            "end kill-node [n2, n3]");
  }

  @Test
  void whatNoStepHealsIsHealedAtTheEnd() {
    assertThat(play("at 0 crash all"))
        .singleElement()
        .satisfies(it -> assertThat(it.doubt()).isNull());
    assertThat(cluster.events).contains("cut the power of n3, which is KILLED", "revive n3");
  }

  @Test
  void aStepWithNothingToStrikeIsInDoubt() {
    assertThat(play("at 0 kill all for 1ms, then pause others for 1ms"))
        .filteredOn(fault -> fault.doubt() != null)
        .extracting(FaultRecord::name)
        .containsExactly("hammer-time");
  }

  @Test
  void aHealThatFindsNoFaultIsInDoubt() {
    assertThat(play("at 0 kill n2, then heal n3"))
        .extracting(FaultRecord::doubt)
        .contains("the step 'then heal n3' found no fault on those nodes");
  }

  @Test
  void overlappingFaultsAreAllUndone() {
    List<FaultKind> kinds =
        Faults.kinds().stream()
            .filter(kind -> kind.injected() && kind.fewestNodes() <= 3)
            .filter(kind -> !kind.needs(FaultKind.Need.APP) && !kind.needs(FaultKind.Need.REQUESTS))
            .toList();

    List<FaultRecord> faults =
        cluster.run(
            SimulatedCluster.plan(
                kinds, Optional.of(Duration.ofMillis(60)), Duration.ZERO, 4, List.of()),
            1);

    assertThat(faults)
        .extracting(FaultRecord::name)
        .containsAll(kinds.stream().map(FaultKind::toString).toList());
    assertThat(faults)
        .anyMatch(
            one ->
                faults.stream()
                    .anyMatch(
                        other -> one.startMs() < other.startMs() && other.startMs() < one.endMs()));
  }

  @Test
  void aFaultOnAZoneStrikesAllOfIt() {
    cluster = new SimulatedCluster(6, clock);

    assertThat(
            play(
                "at 0 kill-zone n2 for 1ms, then partition-zone z3 for 1ms, then pause z1 for 1ms"))
        .extracting(FaultRecord::description)
        .containsExactly(
            "n2 and n5 were killed",
            "n3 and n6 were cut off from n1, n2, n4 and n5",
            "n1 and n4 were paused");
  }

  @Test
  void aServiceThatOutlivesItsZoneIsNamed() {
    cluster.services = List.of("ns");

    assertThat(play("at 0 kill-zone z1 for 1ms, then kill-zone z2 for 1ms"))
        .extracting(FaultRecord::description)
        .containsExactly("n1 was killed (ns was spared, though in the same zone)", "n2 was killed");
  }

  @Test
  void aDelayIsOnTheNamedNodesLink() {
    assertThat(play("at 0 delay n2 for 1ms"))
        .extracting(FaultRecord::description)
        .containsExactly("the link of n2 was delayed by 200ms each way");
  }

  private List<FaultRecord> play(String steps) {
    List<Step> timeline =
        Stream.of(steps.split(",")).map(it -> Step.parse(it, Faults::kind)).toList();
    return cluster.run(
        SimulatedCluster.plan(
            List.of(), Optional.of(Duration.ofMillis(10)), Duration.ZERO, 1, timeline),
        1);
  }
}
