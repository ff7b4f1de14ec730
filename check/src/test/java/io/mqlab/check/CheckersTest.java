package io.mqlab.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckersTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);
  private static final History LOSSY = Histories.of("0 enqueue 1 | 1 drain []");

  @Test
  void aCrashOrAFullHeapIsUnknownAndTheOthersStillReport() {
    Map<String, Checker> checkers = new LinkedHashMap<>();
    checkers.put("noop", Checkers.noop());
    checkers.put(
        "crash",
        history -> {
          throw new IllegalStateException("boom");
        });
    checkers.put(
        "heap", history -> CheckResult.unknown(String.valueOf(new long[Integer.MAX_VALUE].length)));
    Map<String, CheckResult> results = Checkers.checkAll(checkers, LOSSY, AMPLE);
    assertThat(results.get("crash").explanation()).contains("crashed", "boom");
    assertThat(results.get("heap").explanation()).contains("filled Java's heap");
    assertThat(Checkers.verdictOf(results)).isEqualTo(Verdict.UNKNOWN);

    checkers.put("total-queue", Checkers.totalQueue());
    assertThat(Checkers.verdictOf(Checkers.checkAll(checkers, LOSSY, AMPLE)))
        .isEqualTo(Verdict.FAIL);
  }

  @Test
  void aFailedSendThatIsRetriedExcusesNeitherEarlyDeliveryNorDisorder() {
    String failed = "0 invoke enqueue 1 | 0 fail enqueue 1 | ";
    Checker ordered = Checkers.totalQueue(Guarantee.ORDERED);

    assertThat(
            ordered
                .check(Histories.of(failed + "1 dequeue 1 | 0 enqueue 1 | 1 drain []"))
                .verdict())
        .isEqualTo(Verdict.FAIL);
    assertThat(
            ordered
                .check(Histories.of(failed + "0 enqueue 1 | 0 enqueue 2 | 1 drain [2 1]"))
                .verdict())
        .isEqualTo(Verdict.FAIL);
    assertThat(
            ordered
                .check(Histories.of(failed + "0 enqueue 2 | 0 enqueue 1 | 1 drain [2 1]"))
                .verdict())
        .isEqualTo(Verdict.PASS);
  }

  @Test
  void aHistoryThatWouldBeMisreadIsRefused() {
    assertThatThrownBy(
            () ->
                Histories.parse(
                    "{:type :invoke, :process 0, :f :write, :val 1} {:type :ok, :process 0, :f"
                        + " :write, :val 1}"))
        .hasMessageContaining("the key 'value'");
    assertThatThrownBy(
            () ->
                Checkers.linearizable(Models.mutex())
                    .check(Histories.of("0 acquire [1 nil] | 0 release [2 nil]")))
        .hasMessageContaining("several objects");
    assertThatThrownBy(
            () ->
                Checkers.linearizable(Models.register())
                    .check(Histories.of("0 invoke write nil | 0 info write 3 | 1 read 3")))
        .hasMessageContaining("on the invocation");
    assertThatThrownBy(
            () -> Checkers.set().check(Histories.of("0 add 1 | 0 remove 1 | 0 read [1]")))
        .isInstanceOf(WrongCheckerException.class);
  }

  @Test
  void clientsLogsThatWereOnlyJoinedGetNoVerdictFromTheOrderOfTheirLines() {
    String joined =
        """
        {:type :invoke, :process 0, :f :read, :time 30%s}
        {:type :ok, :process 0, :f :read, :value 1, :time 40}
        {:type :invoke, :process 1, :f :write, :value 1, :time 10}
        {:type :ok, :process 1, :f :write, :value 1, :time 20}
        """;
    Map<String, Checker> checkers = Map.of("it", Checkers.linearizable(Models.register()));
    assertThat(Checkers.checkAll(checkers, Histories.parse(joined.formatted("")), AMPLE).get("it"))
        .matches(result -> result.verdict() == Verdict.UNKNOWN)
        .matches(result -> result.explanation().startsWith("Time runs backwards at line 3."));
    History indexed = Histories.parse(joined.formatted(", :index 0"));
    assertThat(Checkers.verdictOf(Checkers.checkAll(checkers, indexed, AMPLE)))
        .isEqualTo(Verdict.FAIL);
  }

  @Test
  void timesThatRunBackwardsAreSortedOnceForAllCheckers() {
    History joined =
        Histories.parse(
            """
            {:type :invoke, :process 0, :f :read, :time 2}
            {:type :invoke, :process 1, :f :read, :time 1}
            """);
    List<History> given = new CopyOnWriteArrayList<>();
    Checker noting =
        history -> {
          given.add(history);
          return Checkers.noop().check(history);
        };

    Checkers.checkAll(Map.of("one", noting, "other", noting), joined, AMPLE);

    assertThat(given).hasSize(4);
    assertThat(given.get(3)).isSameAs(given.get(1)).isNotSameAs(joined);
  }

  @Test
  void anEmptyFilePassesNothingButNoop() {
    List<Checker> checkers =
        List.of(
            Checkers.queue(),
            Checkers.totalQueue(),
            Checkers.log(Guarantee.AT_LEAST_ONCE),
            Checkers.set(),
            Checkers.setFull(),
            Checkers.perf(),
            Checkers.linearizable(Models.mutex()),
            Checkers.linearizablePerKey(Models.register(), Algorithm.AUTO));
    assertThat(checkers).allMatch(c -> c.check(Histories.parse("")).verdict() == Verdict.UNKNOWN);
  }

  @Test
  void theWrongCheckerStaysAnError() {
    assertThatThrownBy(() -> Checkers.safe(Checkers.set(), AMPLE).check(LOSSY))
        .isInstanceOf(WrongCheckerException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"WGL", "LINEAR", "COMPETITION"})
  void aSearchThatCannotFinishStopsAtItsTimeLimit(Algorithm algorithm) {
    List<Op> ops = new ArrayList<>();
    LongStream.range(0, 40).forEach(process -> ops.add(Op.invoke(process, "write", process)));
    ops.addAll(List.of(Op.invoke(99, "read", null), Op.ok(99, "read", -1)));
    LongStream.range(0, 40).forEach(process -> ops.add(Op.ok(process, "write", process)));
    Checker checker = Checkers.linearizable(Models.register(), algorithm);
    assertThat(Checkers.safe(checker, Duration.ofMillis(50)).check(History.of(ops)))
        .isEqualTo(CheckResult.unknown("The check reached its time limit of 0.05 s."));
  }

  @Test
  void perfMeasuresOnlyWhatSucceeded() {
    List<Op> ops = new ArrayList<>();
    for (long i = 1; i <= 101; i++) {
      long start = (i - 1) * 1_000_000_000;
      ops.add(new Op(Op.Type.INVOKE, i, "read", null, start, Map.of()));
      Op.Type type = i == 101 ? Op.Type.INFO : Op.Type.OK;
      ops.add(
          new Op(type, i, "read", null, i == 101 ? 2 * start : start + i * 1_000_000, Map.of()));
    }
    assertThat(Checkers.perf().check(History.of(ops)).details())
        .containsEntry(
            "operations",
            Map.of(
                "read",
                Map.of(
                    "okCount",
                    100L,
                    "failedCount",
                    0L,
                    "indeterminateCount",
                    1L,
                    "okPerSecond",
                    0.5,
                    "p50Ms",
                    50.0,
                    "p95Ms",
                    95.0,
                    "p99Ms",
                    99.0,
                    "maxMs",
                    100.0)));
    assertThat(Checkers.perf().check(LOSSY).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void valueIdsAgreeWithAMapWhileTheirArrayGrows() {
    SplittableRandom random = new SplittableRandom(1);
    ValueIds ids = new ValueIds();
    Map<Object, Integer> expected = new HashMap<>();
    for (int i = 0; i < 50_000; i++) {
      Object value = i % 50 == 0 ? "s" + random.nextInt(9) : (Object) random.nextLong(-50, 9_000);
      expected.putIfAbsent(value, expected.size());
      assertThat(ids.of(value)).isEqualTo(expected.get(value));
    }
  }

  @Test
  void aStopEndsACheckThatIsUnderWay() {
    AtomicBoolean stop = new AtomicBoolean();
    Checker endless =
        history -> {
          stop.set(true);
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          return CheckResult.unknown("Gave up.");
        };

    assertThat(Checkers.checkAll(Map.of("it", endless), LOSSY, AMPLE, stop::get))
        .containsEntry("it", CheckResult.unknown("The check was interrupted."));
  }
}
