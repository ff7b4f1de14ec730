package io.mqlab.engine.judge;

import static io.mqlab.check.Verdict.FAIL;
import static io.mqlab.check.Verdict.PASS;
import static io.mqlab.check.Verdict.UNKNOWN;
import static io.mqlab.engine.judge.SimulatedRun.Fate.CORRUPTED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.DUPLICATED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.ERASED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.LOST;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REFUSED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REFUSED_AT_RETRY;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REFUSED_YET_DELIVERED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.REORDERED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.SKIPPED;
import static io.mqlab.engine.judge.SimulatedRun.Fate.TIMED_OUT;
import static io.mqlab.engine.judge.SimulatedRun.Fate.UNSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
      UnaryOperator<SimulatedRun> script,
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
        new Row("", run -> run.logRead(true), PASS, "delivery", "None was erased from the log"),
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
        new Row("", run -> run.expired(10).logRead(true), PASS, "delivery", "retention removed 10"),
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
            "No send was acknowledged, so the run proves nothing. The commonest error was"
                + " Timeout"));
  }

  static Stream<Row> violations() {
    return Stream.of(
        new Row("", run -> run.with(CORRUPTED, 5, 6), FAIL, "delivery", "with a wrong checksum"),
        new Row(
            "",
            run -> run.with(REFUSED_YET_DELIVERED, 5, 6),
            FAIL,
            "delivery",
            "1 message arrived, though never sent to that topic or certainly refused"),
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
            "", run -> run.with(REFUSED, 0, 1000), FAIL, "coverage", "refused with Busy: go away"));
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

  static Stream<Row> load() {
    return Stream.of(
        new Row("", run -> run, PASS, "coverage", "The load was carried."),
        new Row(
            "",
            run -> run.with(REFUSED, 10, 1000),
            FAIL,
            "coverage",
            "990 of 1,000 sends (99%) were refused, most often with Busy: go away"),
        new Row("", run -> run.with(REFUSED, 0, 1000, 3), FAIL, "coverage", "334 of 1,000 sends"),
        new Row(
            "", run -> run.with(REFUSED_AT_RETRY, 0, 11), FAIL, "coverage", "11 of 1,000 sends"),
        new Row(
            "",
            run -> run.with(REFUSED, 0, 10),
            PASS,
            "coverage",
            "99% of the load was carried: 10 sends went unacknowledged."),
        new Row("", run -> run.with(TIMED_OUT, 100, 600), PASS, "coverage", "50% of the load was"),
        new Row(
            "",
            run -> run.with(TIMED_OUT, 100, 601),
            UNKNOWN,
            "coverage",
            "Only 49.9% of the load was carried: 501 sends went unacknowledged. That is too"
                + " little"),
        new Row(
            "",
            run -> run.with(UNSENT, 0, 1000, 10),
            PASS,
            "coverage",
            "90% of the load was carried: 100 sends fell due and never began."),
        new Row("", run -> run.with(UNSENT, 0, 700), UNKNOWN, "coverage", "Only 30% of the load"),
        new Row(
            "",
            run -> run.slowBy(1.25),
            PASS,
            "coverage",
            "80% of the load was carried in time: the last send ended 2.5 s late."),
        new Row("", run -> run.slowBy(4), UNKNOWN, "coverage", "Only 25% of the load was carried"),
        new Row("", run -> run.stall(2000, 8000), PASS, "coverage", "The load was carried."));
  }

  /** A fault may cost sends until the producers work again, and no longer. */
  static Stream<Row> faults() {
    String kill = "fault=kill-node";
    return Stream.of(
        new Row(
            kill,
            run -> run.fault("kill-node", 1000, 7000, null).with(REFUSED, 100, 850),
            PASS,
            "coverage",
            "25% of the load was carried: 750 sends went unacknowledged under faults. In force:"
                + " kill-node for 6.0 s."),
        new Row(
            kill,
            run -> run.fault("kill-node", 3000, 5000, null).with(REFUSED, 0, 1000, 3),
            FAIL,
            "coverage",
            "100 of 300 sends outside the faults and their recovery (33.3%) were refused"),
        new Row(
            kill,
            run -> run.fault("kill-node", 1000, 2000, null).with(REFUSED, 700, 800),
            FAIL,
            "coverage",
            "outside the faults and their recovery"),
        new Row(
            kill,
            run -> run.fault("kill-node", 3000, 5000, null).with(REFUSED, 300, 1000, 3),
            UNKNOWN,
            "coverage",
            "The producers were not seen to work again after the fault kill-node"),
        new Row(
            kill,
            run ->
                run.fault("kill-node", 3000, 5000, null)
                    .with(UNSENT, 510, 990)
                    .with(UNSENT, 0, 290),
            UNKNOWN,
            "coverage",
            "Only 23% of the load"),
        new Row(
            "fault=hammer-time fault-duration=1ms",
            run -> run.fault("hammer-time", 3000, 3001, null).stall(3000, 3040),
            PASS,
            "coverage",
            "In force: hammer-time for 1 ms. No client noticed hammer-time, which was too short"),
        new Row(
            "fault=hammer-time",
            run -> run.fault("hammer-time", 3000, 3001, null),
            UNKNOWN,
            "coverage",
            "too short to test anything"),
        new Row(
            kill,
            run -> run.fault("kill-node", 3000, 3001, null).stall(3000, 6000),
            PASS,
            "coverage",
            "In force: kill-node for 1 ms."),
        new Row(
            "fault=hammer-time,kill-node",
            run ->
                run.fault("hammer-time", 1000, 1300, null)
                    .stall(1000, 1300)
                    .fault("kill-node", 4000, 5000, null)
                    .fault("hammer-time", 7000, 8000, null),
            PASS,
            "coverage",
            "hammer-time 2 times for 300 ms to 1.0 s and kill-node for 1.0 s. No client noticed"
                + " kill-node."));
  }

  static Stream<Row> removals() {
    return Stream.of(
        new Row(
            "",
            run -> run.deleted(448),
            UNKNOWN,
            "delivery",
            "448 acknowledged messages never arrived: the log lost its start when no known rule"),
        new Row(
            "",
            run -> run.expired(501),
            UNKNOWN,
            "coverage",
            "Only 499 of 1,000 acknowledged messages could be checked, since retention removed"),
        new Row(
            "",
            run -> run.expired(10).backlog(),
            UNKNOWN,
            "backlog",
            "has no catch-up time, since not all of it was read"),
        new Row(
            "", run -> run.with(ERASED, 500, 540), FAIL, "delivery", "40 of 1,000 acknowledged"),
        new Row("", run -> run.with(ERASED, 999, 1000), FAIL, "delivery", "later erased"));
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
  @MethodSource({"delivery", "violations", "coverage", "load", "faults", "removals", "precedence"})
  void judges(Row row) {
    for (Mode mode : new Mode[] {Mode.BENCH, Mode.VERIFY}) {
      RunResult result =
          row.script.apply(new SimulatedRun(mode, row.options)).judge(folder.resolve(mode.name()));

      assertThat(result.verdict()).as("%s: %s", mode, result.reason()).isEqualTo(row.verdict);
      assertThat(result.reason()).as("%s", mode).contains(row.reason);
      assertThat(result.checks().get(row.check).verdict()).isEqualTo(row.verdict);
    }
  }

  @Test
  void aCalmBenchmarkSaysWhatItDidNotTest() {
    RunResult result = new SimulatedRun(Mode.BENCH, "").judge(folder);

    assertThat(result.reason())
        .isEqualTo(
            "All 1,000 acknowledged messages were delivered. Nothing disturbed the log, so it was"
                + " not read again. The load was carried.");
    assertThat(result.claims())
        .extracting(it -> it.subject() + " " + it.state())
        .containsExactly(
            "all-delivered holds",
            "none-erased not-tested",
            "work-done holds",
            "load-carried holds");
  }

  @Test
  void offsetsShowAnErasureThatNoReadOfTheLogCounted() {
    RunResult reused =
        new SimulatedRun(Mode.BENCH, "")
            .with(ERASED, 5, 8)
            .logRead(false)
            .judge(folder.resolve("a"));
    RunResult atTheEnd =
        new SimulatedRun(Mode.BENCH, "")
            .with(ERASED, 999, 1000)
            .logRead(false)
            .judge(folder.resolve("b"));

    assertThat(reused.verdict()).isEqualTo(FAIL);
    assertThat(reused.reason()).startsWith("3 messages took an offset that another had");
    assertThat(atTheEnd.verdict()).isEqualTo(UNKNOWN);
  }

  @Test
  void aBacklogThatWasNotReadHasNoCatchUpTime() {
    assertThat(new SimulatedRun(Mode.BENCH, "").deleted(448).backlog().judge(folder).backlog())
        .extracting(BacklogResult::drainMs, BacklogResult::drainPerSecond)
        .containsOnlyNulls();
  }

  @ParameterizedTest
  @CsvSource({"0, PASS, '1,000'", "1000, FAIL, 0", "1, FAIL, 999"})
  void sendsThatAskForNoAnswerAreJudgedByWhatTheLogGained(
      int dropped, Verdict verdict, String gain) {
    RunResult result =
        new SimulatedRun(Mode.BENCH, "consumers=0")
            .unconfirmed()
            .with(LOST, 0, dropped)
            .judge(folder);

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.unconfirmed()).isTrue();
    assertThat(result.reason())
        .startsWith("Nothing was acknowledged")
        .contains("The log gained " + gain + " of the 1,000 messages")
        .doesNotContain("acknowledged message", "were acknowledged");
  }

  @Test
  void aHistoryThatWasCutShortIsRefused() throws IOException {
    new SimulatedRun(Mode.VERIFY, "").judge(folder);
    RunFolder run = new RunFolder(folder.resolve("run"));
    Files.write(run.history(), Files.readAllLines(run.history()).subList(0, 401));

    assertThatThrownBy(() -> RecordReader.read(run))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("history.edn: it is cut short");
  }

  @ParameterizedTest
  @CsvSource({
    "VERIFY, 100, 1, UNSENT, 700, PASS",
    "VERIFY, 100, 0.5, UNSENT, 700, UNKNOWN",
    "VERIFY, 100, 1, UNSENT, 901, UNKNOWN",
    "VERIFY, 100, 1, TIMED_OUT, 700, UNKNOWN",
    "VERIFY, 300, 1, UNSENT, 2100, UNKNOWN",
    "BENCH, 100, 1, UNSENT, 700, UNKNOWN"
  })
  void aSaturatedMachineExcusesOnlyWhatALightVerifyCouldNotOffer(
      Mode mode, int rate, double busy, SimulatedRun.Fate fate, int messages, Verdict verdict) {
    RunResult result =
        new SimulatedRun(mode, "rate=" + rate)
            .machineBusy(busy)
            .with(fate, 0, messages)
            .judge(folder);

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.reason())
        .contains(
            "% of the load was carried",
            verdict == PASS ? "so the rate was not tested" : "too little");
  }

  @ParameterizedTest
  @CsvSource({
    "1, 7000, short, UNKNOWN",
    "0.5, 7000, short, FAIL",
    "1, 1500, short, FAIL",
    "1, 7000, stock, FAIL"
  })
  void refusalsAreInDoubtIfASaturatedMachineCostTheReplicas(
      double busy, long behindMs, String timeouts, Verdict verdict) {
    RunResult result =
        new SimulatedRun(Mode.VERIFY, "fault=kill-node timeouts=" + timeouts)
            .machineBusy(busy)
            .fault("kill-node", 1000, 2000, null)
            .outOfSync(behindMs, behindMs + 1000)
            .with(REFUSED, 700, 800)
            .judge(folder);

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.reason()).contains("were refused");
  }
}
