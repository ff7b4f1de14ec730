package io.mqlab.study.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change.Outcome;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.About;
import io.mqlab.result.compare.Comparison.Difference;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.Series;
import io.mqlab.result.compare.Series.State;
import io.mqlab.store.run.SeriesFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("UnnecessaryLambda") // The constants are arguments, and read better by name.
class ComparerTest {
  private static final String SENT = "/throughput/sentPerSecond";
  private static final String P99 = "/latency/endToEnd/p99Ms";
  private static final UnaryOperator<MadeUpRun> SAME = run -> run;
  private static final UnaryOperator<MadeUpRun> AT_MAX =
      run -> run.with("/throughput/targetPerSecond", null);
  private static final UnaryOperator<MadeUpRun> LOSES =
      run ->
          run.with("/verdict", "fail")
              .with("/checks/delivery/verdict", "fail")
              .with("/reason", "9 messages were lost.");

  @TempDir Path folder;
  private int folders;

  @ParameterizedTest
  @CsvSource({
    "0.80, REGRESSION, FAIL",
    "0.95, WORSE, UNKNOWN",
    "0.98, SLIGHTLY_WORSE, PASS",
    "1.00, NO_REGRESSION, PASS",
    "1.20, BETTER, PASS"
  })
  void failsOnlyBeyondTheThresholdAndPassesOnlyWithinIt(
      double speed, Outcome outcome, Verdict verdict) {
    Comparison result = compare(runs(5, SAME), runs(5, run -> run.times(SENT, speed)));

    assertThat(row(result, Metric.SENT).estimates().get(1).change().outcome()).isEqualTo(outcome);
    assertThat(result.verdict()).isEqualTo(verdict);
  }

  @Test
  void higherLatencyIsTheRegression() {
    Comparison result = compare(runs(5, SAME), runs(5, run -> run.times(P99, 2)));

    assertThat(result.reason()).isEqualTo("Regression beyond 5%: end-to-end p99 +100%.");
  }

  @Test
  void oneRunOnASideCannotTellHoweverLargeTheChange() {
    Path lone = new MadeUpRun().times(SENT, 0.1).writeTo(folder.resolve("lone"));

    Comparison result = compare(runs(9, SAME), lone);

    assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(result.reason()).contains("--repeat");
  }

  @Test
  void queueingDoesNotDecideEvenWhenAskedTo() {
    Path base = runs(5, AT_MAX);
    Path queued = runs(5, run -> AT_MAX.apply(run).times(P99, 9));

    assertThat(compare(base, queued).verdict()).isEqualTo(Verdict.PASS);
    assertThat(
            compare(base, queued, Criteria.parse("5", Optional.of(List.of("sent", "p99"))))
                .verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void latencyDecidesWhenOneSideFallsBehindTheRateButNotWhenBothDo() {
    UnaryOperator<MadeUpRun> behind =
        run ->
            run.with(
                "/findings",
                List.of(
                    Map.of(
                        "rule",
                        "rate-not-reached",
                        "subject",
                        "load",
                        "severity",
                        "warning",
                        "evidence",
                        "Slow.")));
    Path queued = runs(5, run -> behind.apply(run).times(P99, 9));

    assertThat(compare(runs(5, SAME), queued).verdict()).isEqualTo(Verdict.FAIL);
    assertThat(compare(runs(5, behind), queued).verdict()).isEqualTo(Verdict.PASS);
    assertThat(rules(compare(runs(5, behind), queued))).contains("rate-not-reached");
  }

  @Test
  void aRunThatLostMessagesIsLeftOutLoudlyAndBarsAPass() {
    Path other = runs(5, SAME);
    LOSES.apply(new MadeUpRun()).times(SENT, 9).writeTo(other.resolve("lossy"));

    Comparison result = compare(runs(5, SAME), other);

    assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(result.reason()).contains("1 run FAILED");
    assertThat(row(result, Metric.SENT).estimates().get(1).values()).hasSize(5);
    assertThat(result.findings().get(0).severity()).isEqualTo(Finding.Severity.CRITICAL);
    assertThat(result.findings().get(0).evidence()).contains("lossy", "9 messages were lost");
  }

  @Test
  void soIsOneThatIsUnknownOrHadSendsRefused() {
    for (MadeUpRun spoilt :
        List.of(
            new MadeUpRun().with("/verdict", "unknown"),
            new MadeUpRun().with("/messages/failed", 3))) {
      Path base = runs(5, SAME);
      spoilt.writeTo(base.resolve("spoilt"));

      Comparison result = compare(base, runs(5, SAME));

      assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
      assertThat(rules(result)).contains("runs-left-out");
    }
  }

  @Test
  void runsThatOnlyMissedALatencyLimitStillShowTheRegression() {
    Path slow =
        runs(
            5,
            run ->
                run.times(P99, 2)
                    .with("/verdict", "fail")
                    .with("/checks/slo p99<20ms/verdict", "fail"));

    Comparison result = compare(runs(5, SAME), slow);

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(rules(result)).contains("limit-missed");
  }

  @Test
  void copiesOfOneRunAreNotRepeats() {
    Path copies = runs(5, run -> run.times(SENT, 0.5).with("/runId", "same"));

    assertThat(compare(runs(5, SAME), copies).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aFigureThatOneSideLacksIsNotCleared() {
    Comparison result = compare(runs(5, SAME), runs(5, run -> run.with("/latency/endToEnd", null)));

    assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(result.reason()).contains("Not every run measured end-to-end p50");
  }

  @Test
  void searchesThatAgreeExactlyAreStillOnlyAsFineAsTheirSteps() {
    Path base = runs(5, searchFinding(10_000));

    assertThat(compare(base, runs(5, searchFinding(9_400))).verdict()).isEqualTo(Verdict.UNKNOWN);
    Comparison slower = compare(base, runs(5, searchFinding(8_000)));
    assertThat(slower.reason()).isEqualTo("Regression beyond 5%: sustainable rate -20.0%.");
    assertThat(slower.cases().get(0).rows()).hasSize(1);
  }

  @Test
  void showsWhatDiffersAndWarnsOfADifferentLoad() {
    Path other =
        runs(
            2,
            run ->
                run.with("/settings/run.rate", "1000")
                    .with("/settings/run.seed", "7")
                    .with("/settings/run.size", "100B")
                    .with("/settings/producer.acks", "1")
                    .with("/environment/cores", "4"));

    Comparison result = compare(runs(2, SAME), other);

    assertThat(result.cases().get(0).differences())
        .containsExactly(
            new Difference("run.size", About.LOAD, List.of("1KiB", "100B")),
            new Difference("producer.acks", About.SETTING, List.of("all", "1")),
            new Difference("cores", About.ENVIRONMENT, List.of("8", "4")));
    assertThat(rules(result)).contains("load-differs", "machine-differs");
  }

  @ParameterizedTest
  @CsvSource({
    "content, random, json",
    "processing-time, 1ms, 5ms",
    "timeline, at 5s kill the leader, at 9s kill the leader",
    "workload, set, register",
    "concurrency, 6, 12",
    "packet-loss, 20%, 50%",
    "bandwidth, 16KiB, 1MB",
    "to-version, 4.3.0, 4.4.0"
  })
  void everyOptionOfTheLoadMakesRunsUnlike(String option, String base, String other) {
    Comparison result = compareOption(option, base, other);

    assertThat(result.cases().get(0).differences())
        .containsExactly(new Difference("run." + option, About.LOAD, List.of(base, other)));
    assertThat(rules(result)).contains("load-differs");
  }

  @ParameterizedTest
  @CsvSource({
    "processing-time, 1s, 1000ms",
    "packet-loss, 20%, 0.2",
    "bandwidth, 1KiB/s, 1024",
    "compressibility, 50%, 0.5",
    "content, JSON, json"
  })
  void anotherSpellingIsTheSameLoad(String option, String base, String other) {
    Comparison result = compareOption(option, base, other);

    assertThat(result.cases().get(0).differences()).isEmpty();
  }

  @Test
  void gatheredRunsMustBeRepeats() {
    Path mixed = runs(2, SAME);
    new MadeUpRun().with("/settings/producer.acks", "1").writeTo(mixed.resolve("other"));

    assertThatThrownBy(() -> RunSet.read(mixed)).hasMessageContaining("differ in producer.acks");
  }

  @Test
  void suitesAreMatchedByScenarioAndShareOneErrorRate() {
    Path base = series(List.of("a", "b"), State.FINISHED, SAME);
    Path other = series(List.of("b", "a"), State.FINISHED, SAME);

    assertThat(compare(base, other).verdict()).isEqualTo(Verdict.PASS);
    assertThat(compare(base, other).decidingChanges()).isEqualTo(12);
    Comparison partial = compare(base, series(List.of("a"), State.FINISHED, SAME));
    assertThat(partial.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(partial.reason()).contains("Only one side ran b");
  }

  @Test
  void ctrlCExcusesTheLastRunUnlessItLostMessages() {
    Path base = series(List.of("a"), State.FINISHED, SAME);
    Path stopped = series(List.of("a"), State.INTERRUPTED, run -> run.with("/verdict", "unknown"));

    assertThat(compare(base, stopped).verdict()).isEqualTo(Verdict.PASS);
    assertThat(rules(compare(base, stopped))).contains("runs-left-out");
    assertThat(compare(base, series(List.of("a"), State.INTERRUPTED, LOSES)).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void deletingABadRunDoesNotHideIt() throws IOException {
    Path other = series(List.of("a"), State.FINISHED, LOSES);
    Files.delete(other.resolve("a4/result.json"));

    assertThat(compare(series(List.of("a"), State.FINISHED, SAME), other).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aSeriesHasTheWorstVerdictOfItsRuns() {
    assertThat(summary(State.FINISHED, SAME).reason()).isEqualTo("All 4 runs passed.");
    assertThat(summary(State.COULD_NOT_RUN, SAME).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(summary(State.FINISHED, LOSES).verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aRunKeepsItsVerdictWhenItsFiguresAreLeftOut() {
    for (Comparison series :
        List.of(
            summary(State.FINISHED, run -> run.with("/messages/failed", 3)),
            summary(State.INTERRUPTED, SAME))) {
      assertThat(series.cases().get(0).sides().get(0).runs())
          .allMatch(run -> run.verdict() == Verdict.PASS);
      assertThat(series.verdict()).isEqualTo(Verdict.PASS);
      assertThat(series.reason())
          .startsWith("All 4 runs passed. The figures leave out 1 run that passed: ");
    }
  }

  @Test
  void aComparisonDoesNotSayOfAPassThatItProvedNothing() {
    Path refusing = series(List.of("a"), State.FINISHED, run -> run.with("/messages/failed", 3));

    assertThat(compare(series(List.of("a"), State.FINISHED, SAME), refusing).reason())
        .contains("leave out 1 run that passed")
        .doesNotContain("proved nothing");
  }

  @Test
  void anErrorAfterAFailureDoesNotHideIt() {
    assertThat(summary(State.COULD_NOT_RUN, LOSES).reason())
        .isEqualTo("Of 4 runs, 3 passed and 1 failed.");
    assertThat(summary(State.COULD_NOT_RUN, SAME).reason()).contains("1 left no result");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          series.json | {"format": 2}                             | needs a newer mqlab
          series.json | {"format": 1, "name": "x", "runs": [{}]}  | lacks 'runs[].scenario'
          series.json | {"format": 1,                             | cannot read
          result.json | {"format": 1}                             | lacks 'verdict'
          notes.txt   | hello                                     | holds no runs
          """)
  void aDamagedFolderGetsAClearError(String file, String text, String message) throws IOException {
    Files.writeString(folder.resolve(file), text);

    assertThatThrownBy(() -> RunSet.read(folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aThresholdIsAPercentageAndNeverAGuess() {
    assertThat(Criteria.parse("10", Optional.empty()).threshold()).isEqualTo(0.1);
    assertThat(Criteria.parse("0.5%", Optional.empty()).threshold()).isEqualTo(0.005);
    assertThatThrownBy(() -> Criteria.parse("0.05", Optional.empty()))
        .hasMessageContaining("could mean 0.05% or 5%");
  }

  private static UnaryOperator<MadeUpRun> searchFinding(double rate) {
    return run ->
        run.with("/mode", "stress")
            .with("/stress/steps", List.of())
            .with("/stress/sustainablePerSecond", rate)
            .with("/stress/unsustainablePerSecond", rate * 1.05);
  }

  private Path runs(int count, UnaryOperator<MadeUpRun> change) {
    Path parent = folder.resolve("runs" + folders++);
    for (int run = 0; run < count; run++) {
      change
          .apply(new MadeUpRun().times(SENT, 1 + 0.002 * run))
          .writeTo(parent.resolve(String.valueOf(run)));
    }
    return parent;
  }

  /** Four repeats of each scenario, of which the last is changed and ends in the given state. */
  private Path series(List<String> scenarios, State lastState, UnaryOperator<MadeUpRun> last) {
    SeriesFolder series = new SeriesFolder(folder.resolve("series" + folders++));
    List<Series.Entry> entries = new ArrayList<>();
    for (String scenario : scenarios) {
      for (int repeat = 1; repeat <= 4; repeat++) {
        State state = repeat == 4 ? lastState : State.FINISHED;
        Series.Entry entry = new Series.Entry(scenario, "", repeat, scenario + repeat, state, null);
        MadeUpRun run = new MadeUpRun().times(SENT, scenario.equals("a") ? 1 : 50);
        (repeat == 4 ? last : SAME).apply(run).writeTo(series.run(entry).path());
        entries.add(entry);
      }
    }
    series.write(new Series(Series.FORMAT, "suite", null, entries));
    return series.path();
  }

  private Comparison summary(State lastState, UnaryOperator<MadeUpRun> last) {
    return Comparer.within(
            RunSet.read(series(List.of("a"), lastState, last)), Comparison.Kind.SERIES)
        .judge(Criteria.USUAL, folder);
  }

  private Comparison compareOption(String option, String base, String other) {
    String pointer = "/settings/run." + option;
    return compare(
        runs(2, run -> run.with(pointer, base)), runs(2, run -> run.with(pointer, other)));
  }

  private Comparison compare(Path base, Path other) {
    return compare(base, other, Criteria.USUAL);
  }

  private Comparison compare(Path base, Path other, Criteria criteria) {
    return Comparer.between(RunSet.read(base), RunSet.read(other)).judge(criteria, folder);
  }

  private static Row row(Comparison result, Metric metric) {
    return result.cases().get(0).rows().stream()
        .filter(it -> it.metric() == metric)
        .findFirst()
        .orElseThrow();
  }

  private static List<String> rules(Comparison result) {
    return result.findings().stream().map(Finding::rule).toList();
  }

  @Test
  void theRateOfOperationsIsNotCalledAcknowledged() {
    Map<String, Object> operations =
        Map.of("workload", "set", "functions", Map.of(), "witness", List.of());
    Comparison result =
        compare(
            runs(5, run -> run.with("/operations", operations)),
            runs(5, run -> run.with("/operations", operations)));

    assertThat(result.cases().get(0).rows())
        .extracting(row -> row.metric().label())
        .contains("succeeded")
        .doesNotContain("acknowledged");
  }

  @Test
  void anUndecidedComparisonSaysHowManyRepeatsWouldDecideAndTheyDo() {
    Criteria throughput = Criteria.parse("5", Optional.of(List.of("sent")));
    IntFunction<Path> noisy =
        count -> {
          int[] next = {0};
          return runs(count, run -> run.with(SENT, next[0]++ % 2 == 0 ? 950 : 1050));
        };
    Comparison few = compare(noisy.apply(4), noisy.apply(4), throughput);
    int needed = row(few, Metric.SENT).estimates().get(1).change().repeatsNeeded();

    assertThat(few.reason()).contains("about " + needed + " repeats");
    assertThat(needed).isBetween(8, 20);
    assertThat(compare(noisy.apply(needed), noisy.apply(needed), throughput).verdict())
        .isEqualTo(Verdict.PASS);
  }

  @Test
  void wildRunsBoundNothing() {
    int[] next = {0};
    UnaryOperator<MadeUpRun> wild = run -> run.with(P99, next[0]++ % 2 == 0 ? 10 : 90);

    assertThat(compare(runs(2, wild), runs(2, wild)).reason())
        .contains("vary too much to bound")
        .doesNotContain("as much as");
  }

  @Test
  void runsThatFailedUnderFaultsAreCountedAndFailTheComparison() {
    UnaryOperator<MadeUpRun> verify =
        run ->
            run.with("/mode", "verify")
                .with(
                    "/faults",
                    List.of(
                        Map.of(
                            "name",
                            "kill-leader",
                            "nodes",
                            List.of(),
                            "description",
                            "",
                            "writeOutageMs",
                            3000,
                            "recoveryMs",
                            5000)));
    Path safe = runs(3, verify);
    Comparison result =
        compare(safe, runs(3, run -> LOSES.apply(verify.apply(run)).with("/messages/lost", 9)));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.cases().get(0).sides())
        .extracting(it -> it.safety().lost())
        .containsExactly(0L, 27L);
    assertThat(result.cases().get(0).sides().get(1).safety().outagesMs())
        .containsOnly(3000L)
        .hasSize(3);
    assertThat(result.cases().get(0).rows())
        .extracting(Row::metric)
        .containsExactly(Metric.OUTAGE, Metric.RECOVERY);
    assertThat(compare(safe, runs(3, verify)).verdict()).isEqualTo(Verdict.PASS);
  }
}
