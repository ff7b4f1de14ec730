package io.mqlab.study.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.study.compare.MadeUpRun;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrialRunnerTest {
  @Test
  void aRunThatTheSearchWouldDropDoesNotHoldUp() {
    Map<String, String> refusals =
        Map.of(
            "rule", "unacknowledged-sends",
            "severity", Finding.Severity.WARNING.toString(),
            "evidence", "3 sends failed.");

    assertThat(TrialRunner.judge(new MadeUpRun().result()).verdict()).isEqualTo(Verdict.PASS);
    assertThat(
            TrialRunner.judge(new MadeUpRun().with("/findings", List.of(refusals)).result())
                .verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }
}
