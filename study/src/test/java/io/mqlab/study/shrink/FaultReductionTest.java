package io.mqlab.study.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Step;
import io.mqlab.lab.fault.Faults;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultReductionTest {
  private static final List<ReplayableFault> SIX =
      IntStream.range(0, 6)
          .mapToObj(
              at ->
                  new ReplayableFault(
                      Faults.kind("kill-node"),
                      List.of("n" + at),
                      List.of("n" + at),
                      3000 + at * 20_000L,
                      8000))
          .toList();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void sixFaultsComeDownToTheOneThatMattersEvenWhenAnotherIsSuspected(int culprit) {
    Predicate<List<ReplayableFault>> fails =
        faults ->
            faults.stream()
                .anyMatch(it -> it.nodes().contains("n" + culprit) && it.lengthMs() >= 3000);

    assertThat(FaultReduction.of(SIX, Optional.of(SIX.get(2)), fails, () -> true))
        .containsExactly(SIX.get(culprit).lasting(4000));
  }

  @Test
  void twoFaultsThatFailOnlyTogetherAreBothKept() {
    assertThat(
            FaultReduction.of(
                SIX,
                Optional.empty(),
                it -> it.containsAll(List.of(SIX.get(1), SIX.get(4))),
                () -> true))
        .containsExactly(SIX.get(1), SIX.get(4));
  }

  @Test
  void aFailureThatNeedsNoFaultIsFoundOut() {
    assertThat(FaultReduction.of(SIX, Optional.empty(), it -> true, () -> true)).isEmpty();
  }

  @Test
  void whenTimeRunsOutTheBestSoFarStands() {
    AtomicInteger runs = new AtomicInteger();

    assertThat(
            FaultReduction.of(
                SIX, Optional.empty(), it -> runs.incrementAndGet() > 0, () -> runs.get() < 1))
        .isEqualTo(SIX.subList(3, 6));
  }

  @Test
  void aTimelineClosesTheGapsAndKeepsTheOverlaps() {
    ReplayableFault overlapping =
        new ReplayableFault(
            Faults.kind("hammer-time"), List.of("n5"), List.of("leader"), 105_000, 2000);

    assertThat(ReplayableFault.timeline(List.of(SIX.get(1), SIX.get(5)), 0))
        .extracting(Step::toString)
        .containsExactly("at 3s kill n1 for 8s", "after 10s kill n5 for 8s");
    assertThat(ReplayableFault.timeline(List.of(SIX.get(5), overlapping), 0))
        .extracting(Step::toString)
        .containsExactly("at 3s kill n5 for 8s", "at 5s pause it for 2s");
  }
}
