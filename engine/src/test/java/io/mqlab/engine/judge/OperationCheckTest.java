package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.engine.record.Observations;
import io.mqlab.result.run.OperationResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class OperationCheckTest {
  private static final long LOAD_END_MS = 10_000;

  private final List<Op> lines = new ArrayList<>();
  private final Map<String, OperationResult.Counts> counts = new TreeMap<>();

  @Test
  void aHandfulOfSuccessesIsTooFew() {
    add("write", Op.Type.OK, 19, 9);

    assertThat(doubt())
        .contains("Only 19 of 19 operations succeeded, which is too few to show much.");
  }

  @Test
  void soIsASmallShare() {
    add("write", Op.Type.FAIL, 300, 1);
    add("write", Op.Type.OK, 30, 9);

    assertThat(doubt()).get().asString().startsWith("Only 30 of 330 ");
  }

  @Test
  void readsAloneDoNotMakeUpForWritesThatNeverSucceed() {
    add("write", Op.Type.FAIL, 5, 1);
    add("read", Op.Type.OK, 100, 9);

    assertThat(doubt()).contains("No write succeeded.");
  }

  @Test
  void writesThatDieEarlyAreADoubtUntilTheyResume() {
    add("write", Op.Type.OK, 100, 1);
    add("write", Op.Type.FAIL, 5, 6);
    add("read", Op.Type.OK, 100, 7);
    assertThat(doubt()).get().asString().startsWith("No write succeeded after 5.0 s");

    add("write", Op.Type.OK, 1, 9);
    assertThat(doubt()).isEmpty();
  }

  @Test
  void aPipelineThatStopsWithNoErrorIsADoubt() {
    add("write", Op.Type.OK, 100, 1);
    add("read", Op.Type.OK, 100, 9);

    assertThat(doubt()).get().asString().contains("No write succeeded after 5.0 s, so writes");
  }

  @Test
  void aWriteMustSucceedAfterTheLastHealThoughItMayOutlastTheLoad() {
    add("write", Op.Type.OK, 100, 7);
    assertThat(doubt(8_000)).get().asString().startsWith("No write succeeded after 8.0 s");

    add("write", Op.Type.OK, 1, 11);
    assertThat(doubt(8_000)).isEmpty();
  }

  @Test
  void aFinalOperationDoesNotMakeUpForTheLoads() {
    add("read", Op.Type.OK, 100, 1);
    add("read", Op.Type.FAIL, 5, 6);
    add("write", Op.Type.OK, 100, 9);
    add("read", Op.Type.OK, 1, 13);

    assertThat(doubt()).get().asString().startsWith("No read succeeded after 5.0 s");
  }

  private void add(String f, Op.Type outcome, int times, long atSecond) {
    boolean ok = outcome == Op.Type.OK;
    long nanos = TimeUnit.SECONDS.toNanos(atSecond);
    for (int each = 0; each < times; each++) {
      lines.add(new Op(Op.Type.INVOKE, 0L, f, null, nanos, Map.of()));
      lines.add(new Op(outcome, 0L, f, null, nanos, ok ? Map.of() : Map.of("error", "down")));
    }
    counts.merge(
        f,
        new OperationResult.Counts(ok ? times : 0, ok ? 0 : times, 0),
        OperationResult.Counts::plus);
  }

  private Optional<String> doubt() {
    return doubt(0);
  }

  private Optional<String> doubt(long healedMs) {
    return OperationCheck.tooLittle(
        History.of(lines),
        new Observations.Operations(counts, TimeUnit.SECONDS.toNanos(12), List.of("write"), null),
        LOAD_END_MS,
        healedMs);
  }
}
