package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.lab.SimulatedClock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PartitionTest {
  @Property(seed = "1", tries = 100)
  void inARingEachNodeSeesAMajorityAndNoTwoTheSame(
      @ForAll @IntRange(min = 4, max = 9) int size, @ForAll long seed) {
    List<Set<String>> views = views("partition-majorities-ring", size, seed);

    assertThat(views)
        .doesNotHaveDuplicates()
        .allSatisfy(view -> assertThat(view.size()).isBetween(size / 2 + 1, size - 1));
  }

  @Property(seed = "1", tries = 100)
  void aBridgeIsTheOnlyNodeThatSeesAll(
      @ForAll @IntRange(min = 3, max = 9) int size, @ForAll long seed) {
    List<Set<String>> views = views("bridge", size, seed);

    assertThat(views).filteredOn(view -> view.size() == size).hasSize(1);
    assertThat(Set.copyOf(views)).hasSize(3);
  }

  @Property(seed = "1", tries = 100)
  void halvesAreTwoSidesThatShareNoNode(
      @ForAll @IntRange(min = 2, max = 9) int size, @ForAll long seed) {
    assertThat(Set.copyOf(views("partition-random-halves", size, seed)))
        .extracting(Set::size)
        .containsExactlyInAnyOrder(size / 2, size - size / 2);
  }

  @Test
  void aServiceStaysWithTheLargerSide() {
    assertThat(cuts("partition-leader", 3, 1))
        .filteredOn(link -> link.contains("ns"))
        .containsExactlyInAnyOrder("n1ns", "nsn1");
  }

  @Property(seed = "1", tries = 20)
  void aOneWayCutLeavesTheOtherWayOpen(@ForAll long seed) {
    List<String> cuts = cuts("partition-one-way", 2, seed);

    assertThat(cuts.contains("n1n2")).isNotEqualTo(cuts.contains("n2n1"));
  }

  @Test
  void aCutThatNoPacketMetIsInDoubt() {
    SimulatedCluster cluster = new SimulatedCluster(3, new SimulatedClock());
    cluster.rulesHaveEffect = false;

    assertThat(cluster.inject("bridge", Map.of(), 1).doubt()).isEqualTo("it held up no packet");
  }

  private static List<String> cuts(String fault, int size, long seed) {
    SimulatedCluster cluster = new SimulatedCluster(size, new SimulatedClock());
    cluster.services = List.of("ns");
    cluster.inject(fault, Map.of(), seed);
    return cluster.everCut;
  }

  private static List<Set<String>> views(String fault, int size, long seed) {
    List<String> nodes = IntStream.rangeClosed(1, size).mapToObj(number -> "n" + number).toList();
    List<String> cuts = cuts(fault, size, seed);
    nodes.forEach(
        a -> nodes.forEach(b -> assertThat(cuts.contains(a + b)).isEqualTo(cuts.contains(b + a))));
    return nodes.stream()
        .map(
            from ->
                nodes.stream().filter(to -> !cuts.contains(from + to)).collect(Collectors.toSet()))
        .toList();
  }
}
