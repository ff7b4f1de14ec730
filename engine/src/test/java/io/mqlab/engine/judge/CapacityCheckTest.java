package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Mode;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.StressResult.Purpose;
import io.mqlab.result.run.StressResult.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each search has found that 2,560/s holds and 2,660/s does not, and has one more step. */
class CapacityCheckTest {
  @ParameterizedTest
  @CsvSource({
    "OVERLOAD, 15, 5320, 5320, , UNKNOWN",
    "OVERLOAD, 15, 5320, 5100, the backlog grew, UNKNOWN",
    "OVERLOAD, 15, 5320, 2900, the backlog grew, PASS",
    "RAISE, 5, 4000, 4000, , PASS",
    "RAISE, 5, 16000, 16000, , UNKNOWN",
    "RAISE, 5, 1000, 700, the backlog grew, PASS",
    "CONFIRM, 30, 2000, 1500, the backlog grew, UNKNOWN"
  })
  void aShortStepForgivesABurstAndNoMore(
      Purpose purpose, int seconds, int offered, int sent, String failure, Verdict verdict) {
    CheckResult result = judge(step(purpose, seconds, offered, sent, failure));

    assertThat(result.verdict()).as(result.explanation()).isEqualTo(verdict);
  }

  @Test
  void tellsTheContradictionAndClaimsNoRate() {
    assertThat(judge(step(Purpose.OVERLOAD, 15, 5320, 5320, null)).explanation())
        .contains("2,660/s did not hold (the backlog grew), yet 5,320/s held for 15.0 s")
        .doesNotContain("2,560/s");
  }

  private static CheckResult judge(Step other) {
    List<Step> steps =
        List.of(
            step(Purpose.CONFIRM, 30, 2560, 2560, null),
            step(Purpose.CONFIRM, 30, 2660, 2600, "the backlog grew"),
            other);
    RunPlan plan = RunPlan.of(TestRecords.resolve(Mode.STRESS, ""));
    return CapacityCheck.of(plan, new StressResult(2560.0, 2660.0, null, steps, null), false);
  }

  private static Step step(
      Purpose purpose, int seconds, double offered, double sent, @Nullable String failure) {
    return new Step(
        purpose, 0, seconds * 1000L, offered, sent, sent, new Latencies(null, null), failure);
  }
}
