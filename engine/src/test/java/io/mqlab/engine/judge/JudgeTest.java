package io.mqlab.engine.judge;

import static io.mqlab.check.Verdict.FAIL;
import static io.mqlab.check.Verdict.PASS;
import static io.mqlab.check.Verdict.UNKNOWN;
import static io.mqlab.engine.judge.SimulatedRun.Fate.CORRUPTED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.DUPLICATED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.ERASED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.LOST;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REFUSED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REFUSED_YET_DELIVERED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REORDERED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.SKIPPED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.result.RunResult;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One row for each way in which a run of 1,000 messages can go. Each holds in bench and verify. */
class JudgeTest {
  @TempDir Path folder;

  /**
   * A run and its verdict.
   *
   * @param check the one that decides
   */
  record Row(
      String options,
      UnaryOperator<SimulatedRun> story,
      Verdict verdict,
      String check,
      String reason) {
    @Override
    public String toString() {
      return verdict + ": " + reason;
    }
  }

  static Stream<Row> delivery() {
    return Stream.of(
        new Row("", run -> run, PASS, "delivery", "All 1,000 acknowledged messages were delivered"),
        new Row("", run -> run.logRead(true), PASS, "delivery", "none was erased from the log"),
        new Row(
            "",
            run -> run.with(LOST, 5, 8).logRead(true),
            FAIL,
            "delivery",
            "3 of 1,000 acknowledged messages were lost: never delivered, and no longer in the"),
        new Row(
            "",
            run -> run.with(SKIPPED, 5, 6).logRead(true),
            FAIL,
            "delivery",
            "though the log still holds them, so consumers skipped those"),
        new Row(
            "",
            run -> run.with(ERASED, 5, 7).logRead(true),
            FAIL,
            "delivery",
            "2 of 1,000 acknowledged messages were delivered and later erased"),
        new Row(
            "",
            run -> run.with(LOST, 990, 1000).undrained(),
            UNKNOWN,
            "delivery",
            "The drain did not finish, with 10 acknowledged messages still unread"),
        new Row(
            "",
            run -> run.with(LOST, 5, 8).logRead(true).compacted(),
            UNKNOWN,
            "delivery",
            "3 acknowledged messages never arrived, but compaction"),
        new Row(
            "", run -> run.expired(10).logRead(true), PASS, "delivery", "retention removed 10"),
        new Row(
            "fault=kill-node",
            run -> run.fault("kill-node", 3000, 5000, null).logRead(false),
            UNKNOWN,
            "delivery",
            "erased messages cannot be ruled out"),
        new Row(
            "",
            run -> run.with(TIMED_OUT, 0, 1000),
            UNKNOWN,
            "delivery",
            "No send was acknowledged, so the run proves nothing. The commonest error was Timeout"));
  }

  static Stream<Row> violations() {
    return Stream.of(
        new Row("", run -> run.with(CORRUPTED, 5, 6), FAIL, "delivery", "with a wrong checksum"),
        new Row(
            "",
            run -> run.with(REFUSED_YET_DELIVERED, 5, 6),
            FAIL,
            "delivery",
            "1 message arrived, though never sent or certainly refused"),
        new Row("", run -> run.with(DUPLICATED, 5, 9), PASS, "delivery", "were delivered"),
        new Row(
            "guarantee=ordered", run -> run.with(DUPLICATED, 5, 9), PASS, "delivery", "delivered"),
        new Row(
            "guarantee=exactly-once",
            run -> run.with(DUPLICATED, 5, 9),
            FAIL,
            "delivery",
            "4 messages arrived again, which the guarantee exactly-once forbids"),
        new Row("", run -> run.with(REORDERED, 5, 6), PASS, "delivery", "were delivered"),
        new Row(
            "guarantee=ordered",
            run -> run.with(REORDERED, 5, 6),
            FAIL,
            "delivery",
            "1 message arrived out of order"),
        new Row(
            "", run -> run.with(REFUSED, 0, 1000), FAIL, "delivery", "refused with Busy: go away"));
  }

  static Stream<Row> coverage() {
    return Stream.of(
        new Row(
            "",
            run -> run.cutShort("it was interrupted"),
            UNKNOWN,
            "coverage",
            "The run ended early, at 10.0 s: it was interrupted"),
        new Row(
            "",
            run -> run.crashed("n2", "out of memory").logRead(true),
            UNKNOWN,
            "coverage",
            "n2 stopped by itself: out of memory"),
        new Row(
            "fault=kill-node",
            run -> run.fault("kill-node", 3000, 5000, null).with(TIMED_OUT, 310, 490),
            PASS,
            "coverage",
            "kill-node"),
        new Row(
            "fault=kill-node,hammer-time",
            run -> run.fault("kill-node", 3000, 5000, null),
            UNKNOWN,
            "coverage",
            "The load ended before the fault hammer-time began"),
        new Row(
            "fault=kill-leader",
            run -> run.fault("kill-leader", 3000, 5000, "no other node took over"),
            UNKNOWN,
            "coverage",
            "The fault kill-leader proves nothing: no other node took over"),
        new Row(
            "target=made-up://here fault=external",
            run -> run,
            UNKNOWN,
            "coverage",
            "No failover or outage was seen"),
        new Row(
            "",
            run -> run.with(TIMED_OUT, 700, 1000),
            UNKNOWN,
            "coverage",
            "No send was acknowledged after 7.0 s"));
  }

  /** Fail outranks unknown, which outranks pass. */
  static Stream<Row> precedence() {
    return Stream.of(
        new Row(
            "",
            run -> run.cutShort("it was interrupted").with(LOST, 5, 6).logRead(true),
            FAIL,
            "delivery",
            "1 of 1,000 acknowledged messages was lost"),
        new Row("slo=p99<10ms", run -> run, PASS, "slo p99<10ms", "The limit p99<10ms held"),
        new Row(
            "slo=p99<500us",
            run -> run.cutShort("it was interrupted"),
            FAIL,
            "slo p99<500us",
            "The limit p99<500us was missed"));
  }

  @ParameterizedTest
  @MethodSource({"delivery", "violations", "coverage", "precedence"})
  void judges(Row row) {
    for (Mode mode : new Mode[] {Mode.BENCH, Mode.VERIFY}) {
      RunResult result =
          row.story.apply(new SimulatedRun(mode, row.options)).judge(folder.resolve(mode.name()));

      assertThat(result.verdict()).as("%s: %s", mode, result.reason()).isEqualTo(row.verdict);
      assertThat(result.reason()).as("%s", mode).contains(row.reason);
      assertThat(result.checks().get(row.check)).containsEntry("verdict", row.verdict.toString());
    }
  }
}
