package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The nemesis against a simulated cluster, whose leader n1 is replaced after a set time away. */
class NemesisTest {
  private final SimulatedCluster cluster = new SimulatedCluster(3, new SimulatedClock());

  @Test
  void aFaultOnTheLeaderNeedsOne() {
    cluster.leader = "n2";
    assertThat(cluster.inject("kill-leader", Map.of(), 1).description()).isEqualTo("n2 was killed");

    cluster.leader = null;
    assertThat(cluster.inject("kill-leader", Map.of(), 1).doubt())
        .isEqualTo("no leader could be found to strike");
  }

  @Test
  void aFaultOnTheLeaderLastsUntilItIsReplaced() {
    FaultRecord fault = run(1, Optional.empty(), "partition-leader").get(0);

    assertThat(fault.nodes()).containsExactly("n1");
    assertThat(fault.failover().atMs() - fault.startMs()).isBetween(7000L, 7100L);
    assertThat(fault.endMs()).isEqualTo(fault.failover().atMs() + 2000);
    assertThat(fault.doubt()).isNull();
    assertThat(cluster.releasedAtMs).isGreaterThan(fault.endMs());
  }

  @Test
  void withNoFailoverItEndsAtTheCapAndProvesNothing() {
    cluster.failoverAfterMs = Long.MAX_VALUE;

    FaultRecord fault = run(1, Optional.empty(), "kill-leader").get(0);

    assertThat(fault.endMs() - fault.startMs()).isEqualTo(60_000);
    assertThat(fault.doubt()).contains("no other node took over");
  }

  @Test
  void aFixedLengthIsKeptEvenWhenItIsTooShort() {
    FaultRecord fault = run(1, Optional.of(Duration.ofSeconds(2)), "partition-leader").get(0);

    assertThat(fault.endMs() - fault.startMs()).isEqualTo(2000);
    assertThat(fault.doubt()).contains("no other node took over");
  }

  @Test
  void aCutThatTheKernelDoesNotHonourIsInDoubt() {
    cluster.cutsWork = false;

    assertThat(run(1, Optional.empty(), "bridge").get(0).doubt()).contains("was not as planned");
  }

  @Test
  void theNextFaultWaitsForAReplicaThatIsSlowToRejoin() {
    cluster.catchingUpUntilMs = 100_000;

    List<FaultRecord> faults =
        run(1, Optional.of(Duration.ofSeconds(5)), "kill-node", "hammer-time");

    assertThat(faults.get(0).startMs()).isEqualTo(3000);
    assertThat(faults.get(1).startMs()).isBetween(100_000L, 104_000L);
  }

  @Test
  void stoppingHealsAtOnce() {
    cluster.stopAtMs = 4000;

    List<FaultRecord> faults = run(1, Optional.of(Duration.ofMinutes(5)), "kill-node", "bridge");

    assertThat(faults)
        .singleElement()
        .satisfies(fault -> assertThat(fault.endMs()).isBetween(4000L, 4050L));
  }

  @Test
  void laterRoundsRunOnlyWhileThereIsTime() {
    cluster.plannedMs = 30_000;

    assertThat(run(1, Optional.of(Duration.ofSeconds(5)), "hammer-time"))
        .extracting(FaultRecord::startMs)
        .containsExactly(3000L, 11_000L, 19_000L);
  }

  @Test
  void theSeedAloneDecidesTheSchedule() {
    LongFunction<List<String>> schedule =
        seed ->
            new NemesisTest()
                .run(seed, Optional.empty(), "kill-node", "hammer-time", "bridge").stream()
                    .map(FaultRecord::description)
                    .toList();

    assertThat(schedule.apply(5)).hasSize(3).isEqualTo(schedule.apply(5));
    assertThat(LongStream.range(0, 10).mapToObj(schedule).distinct().count()).isGreaterThan(7);
  }

  @Test
  void aRollingRestartHasOneNodeDownAtATime() {
    run(1, Optional.empty(), "rolling-restart");

    assertThat(cluster.events)
        .containsSequence("stop n1", "revive n1", "stop n2", "revive n2", "stop n3", "revive n3");
  }

  @Test
  void aRemovedReplicaIsAddedAgainAndTheMoveOfLeadershipIsRecorded() {
    FaultRecord fault = run(1, Optional.empty(), "membership").get(0);

    assertThat(cluster.events)
        .containsSequence("remove " + fault.nodes().get(0), "add " + fault.nodes().get(0));
    assertThat(fault.failover().to()).isEqualTo("n2");
  }

  private List<FaultRecord> run(long seed, Optional<Duration> length, String... names) {
    List<FaultKind> kinds = Stream.of(names).map(Faults::kind).toList();
    return cluster.run(
        SimulatedCluster.plan(kinds, length, Duration.ofSeconds(3), 1, List.of()), seed);
  }
}
