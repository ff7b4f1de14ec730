package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.lab.SimulatedClock;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FaultsTest {
  @Property(seed = "1", tries = 100)
  void inARingEachNodeSeesAMajorityAndNoTwoTheSame(
      @ForAll @IntRange(min = 4, max = 9) int size, @ForAll long seed) {
    List<Set<String>> views = views(FaultKind.PARTITION_MAJORITIES_RING, size, seed);

    assertThat(views)
        .doesNotHaveDuplicates()
        .allSatisfy(view -> assertThat(view.size()).isBetween(size / 2 + 1, size - 1));
  }

  @Property(seed = "1", tries = 100)
  void aBridgeIsTheOnlyNodeThatSeesAll(
      @ForAll @IntRange(min = 3, max = 9) int size, @ForAll long seed) {
    List<Set<String>> views = views(FaultKind.BRIDGE, size, seed);

    assertThat(views).filteredOn(view -> view.size() == size).hasSize(1);
    assertThat(Set.copyOf(views)).hasSize(3);
  }

  @Property(seed = "1", tries = 100)
  void halvesAreTwoSidesThatShareNoNode(
      @ForAll @IntRange(min = 2, max = 9) int size, @ForAll long seed) {
    assertThat(Set.copyOf(views(FaultKind.PARTITION_RANDOM_HALVES, size, seed)))
        .extracting(Set::size)
        .containsExactlyInAnyOrder(size / 2, size - size / 2);
  }

  @Test
  void aFaultOnTheLeaderNeedsOne() {
    assertThat(choose(FaultKind.KILL_LEADER, 3, null, 1)).isEmpty();
    assertThat(choose(FaultKind.KILL_LEADER, 3, "n2", 1)).contains(new Fault.Kill(List.of("n2")));
  }

  @Test
  void aServiceStaysWithTheLargerSide() {
    Fault.Cut cut = (Fault.Cut) choose(FaultKind.PARTITION_LEADER, 3, "n2", 1).orElseThrow();

    assertThat(cut.unreachable().get("ns")).containsExactly("n2");
  }

  @Property(seed = "1", tries = 20)
  void aOneWayCutLeavesTheOtherWayOpen(@ForAll long seed) {
    Fault.Cut cut = (Fault.Cut) choose(FaultKind.PARTITION_ONE_WAY, 2, null, seed).orElseThrow();

    assertThat(cut.separates("n1", "n2")).isNotEqualTo(cut.separates("n2", "n1"));
  }

  private static Optional<Fault> choose(FaultKind kind, int size, String leader, long seed) {
    SimulatedCluster cluster = new SimulatedCluster(size, new SimulatedClock());
    cluster.services = List.of("ns");
    FaultContext context =
        new FaultContext(FaultPlan.NONE, Timeouts.SHORT, cluster.targets(), cluster, cluster.clock);
    Leaders.View view = new Leaders.View(leader, Set.of(), cluster.names, Set.of(), true);
    return new Faults(FaultPlan.NONE, context, Optional.of(view), new Random(seed))
        .choose(kind, List.of());
  }

  private static List<Set<String>> views(FaultKind kind, int size, long seed) {
    List<String> nodes = nodes(size);
    Fault.Cut cut = (Fault.Cut) choose(kind, size, null, seed).orElseThrow();
    nodes.forEach(
        a -> nodes.forEach(b -> assertThat(cut.separates(a, b)).isEqualTo(cut.separates(b, a))));
    return nodes.stream()
        .map(
            from ->
                nodes.stream().filter(to -> !cut.separates(from, to)).collect(Collectors.toSet()))
        .toList();
  }

  private static List<String> nodes(int size) {
    return IntStream.rangeClosed(1, size).mapToObj(number -> "n" + number).toList();
  }
}
