package io.mqlab.study.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Knob;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.result.study.TuneResult.Goal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The search on made-up systems. */
class KnobSearchTest {
  private static final List<Knob> KNOBS =
      List.of(Knob.of("p.linger", "0", "20"), Knob.of("p.batch", "16", "64", "256"));
  private static final Map<String, String> STARTING = Map.of("p.linger", "0", "p.batch", "16");

  @Test
  void aKnobThatHelpsOnlyAfterAnotherIsFoundInTheNextPass() {
    Candidate winner =
        search(
            Goal.THROUGHPUT,
            it ->
                candidate(
                    it,
                    !"256".equals(it.get("p.batch")) ? 100 : it.containsKey("p.linger") ? 300 : 200,
                    null));

    assertThat(winner.changes()).isEqualTo(Map.of("p.batch", "256", "p.linger", "20"));
  }

  @Test
  void forLatencyLowerIsBetter() {
    assertThat(
            search(
                    Goal.LATENCY,
                    it -> candidate(it, "64".equals(it.get("p.batch")) ? 50 : 100, null))
                .changes())
        .isEqualTo(Map.of("p.batch", "64"));
  }

  @Test
  void oneLuckyTrialDoesNotWin() {
    Set<Map<String, String>> seen = new HashSet<>();

    assertThat(
            search(
                    Goal.THROUGHPUT,
                    it -> candidate(it, seen.add(it) && !it.isEmpty() ? 500 : 100, null))
                .changes())
        .isEmpty();
  }

  @Test
  void aFastCandidateThatMissesTheLimitLosesToASlowOneThatHoldsIt() {
    Candidate winner =
        search(
            Goal.THROUGHPUT,
            it ->
                it.equals(Map.of("p.batch", "64"))
                    ? candidate(it, 10, null)
                    : candidate(it, 900, "missed"));

    assertThat(winner.changes()).isEqualTo(Map.of("p.batch", "64"));
  }

  @Test
  void whatThereWasNoTimeForIsNamed() {
    Candidate start = candidate(Map.of(), 100, null);
    KnobSearch hurried =
        new KnobSearch(
            Goal.THROUGHPUT, start, (it, rival) -> candidate(it, 100, null), () -> false);
    KnobSearch whole =
        new KnobSearch(Goal.THROUGHPUT, start, (it, rival) -> candidate(it, 100, null), () -> true);
    hurried.run(KNOBS, STARTING);
    whole.run(KNOBS, STARTING);

    assertThat(hurried.untried()).containsExactly("p.batch=64", "p.batch=256");
    assertThat(List.of(hurried.cutShort(), whole.cutShort())).containsExactly(true, false);
  }

  private static Candidate search(Goal goal, Function<Map<String, String>, Candidate> system) {
    return new KnobSearch(
            goal, system.apply(Map.of()), (changes, rival) -> system.apply(changes), () -> true)
        .run(KNOBS, STARTING);
  }

  private static Candidate candidate(Map<String, String> changes, double figure, String unfit) {
    return new Candidate(changes, figure, figure, figure, unfit);
  }
}
