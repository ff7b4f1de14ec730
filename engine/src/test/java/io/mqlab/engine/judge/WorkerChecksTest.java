package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerChecksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "p99<50ms, 2, PASS",
    "p99<42ms, 1, PASS",
    "p99<42ms, 3, UNKNOWN",
    "p99<38ms, 3, UNKNOWN",
    "p99<38ms, 1, FAIL",
    "p99<50ms, 80, UNKNOWN",
    "p99<50ms, , UNKNOWN",
    "publish.p99<42ms, , PASS"
  })
  void aLimitIsDecidedOnlyOutsideTheClockBound(String limit, Long boundMs, Verdict expected) {
    RunResult result =
        new SimulatedRun(Mode.BENCH, "slo=" + limit)
            .shards(2)
            .latency(40)
            .clockError(boundMs == null ? null : new ClockSkew(0, boundMs * 1_000_000))
            .judge(folder);

    assertThat(result.checks().get("slo " + limit).verdict()).isEqualTo(expected);
    assertThat(result.verdict()).isEqualTo(expected);
  }

  @Test
  void aMissingWorkerIsNamedAndLeavesEverythingOpen() {
    RunResult result =
        new SimulatedRun(Mode.BENCH, "slo=publish.p99<1us").shards(2).without(1).judge(folder);

    assertThat(Stream.of("workers", "delivery", "slo publish.p99<1us").map(result.checks()::get))
        .allSatisfy(check -> assertThat(check.verdict()).isEqualTo(Verdict.UNKNOWN));
    assertThat(result.reason()).startsWith("Missing: shard 1, as its results were not given");
    assertThat(result.messages().lost()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"ordered, UNKNOWN", "at-least-once, PASS"})
  void orderAcrossWorkersIsUnknownWhereItMatters(String guarantee, Verdict expected) {
    // The second delivery goes to the other worker, which so reads from that partition too.
    RunResult result =
        new SimulatedRun(Mode.BENCH, "guarantee=" + guarantee)
            .shards(2)
            .with(SimulatedRun.Fate.DUPLICATED, 1, 2)
            .judge(folder);

    assertThat(result.verdict()).isEqualTo(expected);
    assertThat(result.checks().containsKey("order")).isEqualTo(expected == Verdict.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({"exactly-once, UNKNOWN", "ordered, UNKNOWN", "at-least-once, PASS"})
  void lateDeliveriesLeaveDuplicatesAndOrderOpen(String guarantee, Verdict expected) {
    RunResult result =
        new SimulatedRun(Mode.BENCH, "guarantee=" + guarantee)
            .shards(2)
            .with(SimulatedRun.Fate.LATE, 1, 2)
            .judge(folder);

    assertThat(result.verdict()).isEqualTo(expected);
  }
}
