package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskDamageTest {
  @ParameterizedTest
  @CsvSource({"3, 1", "4, 1", "5, 2"})
  void aWholeRunKeepsToOneMinority(int nodes, int minority) {
    List<FaultKind> kinds =
        Stream.of("wipe-disk", "truncate-file", "corrupt-file").map(Faults::kind).toList();
    for (long seed = 0; seed < 20; seed++) {
      SimulatedCluster cluster = new SimulatedCluster(nodes, new SimulatedClock());
      cluster.plannedMs = 60_000;
      Duration second = Duration.ofSeconds(1);

      List<FaultRecord> faults =
          cluster.run(
              SimulatedCluster.plan(kinds, Optional.of(second), second, 1, List.of()), seed);

      assertThat(faults).hasSizeGreaterThan(20).allMatch(it -> it.doubt() == null);
      assertThat(faults.stream().flatMap(it -> it.nodes().stream()).distinct()).hasSize(minority);
      assertThat(cluster.events)
          .filteredOn(it -> it.startsWith("WIPE"))
          .allMatch(it -> it.endsWith("KILLED"));
    }
  }

  @Test
  void twoReplicasHaveNoMinority() {
    SimulatedCluster cluster = new SimulatedCluster(2, new SimulatedClock());

    assertThat(cluster.inject("wipe-disk", Map.of(), 1).doubt())
        .isEqualTo("it found nothing to strike");
  }

  @Test
  void aNodeThatRefusesADamagedDiskIsGivenAnEmptyOne() {
    SimulatedCluster cluster = new SimulatedCluster(3, new SimulatedClock());
    cluster.refuseDamage = Set.copyOf(cluster.names);

    FaultRecord fault = cluster.inject("corrupt-file", Map.of(), 1);

    assertThat(fault.doubt()).isNull();
    assertThat(fault.recoveryMs()).isNotNull();
    assertThat(fault.description())
        .endsWith("refused to run on that disk, and was given an empty one");
  }
}
