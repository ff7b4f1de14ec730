package io.mqlab.study.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.Verdict;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.CatalogResult.Outcome;
import io.mqlab.result.study.CatalogResult.Side;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogRunnerTest {
  private static final CatalogEntry ENTRY =
      new CatalogEntry(
          "entry",
          "",
          "",
          List.of(),
          ScenarioDraft.EMPTY,
          ScenarioDraft.EMPTY,
          Optional.empty(),
          "");

  @ParameterizedTest
  @CsvSource({
    "FFFFF, PPPPP, CONFIRMED, PASS",
    "FFPFF, PPPPP, CONFIRMED, PASS",
    "FUPFF, PPPPP, INCONCLUSIVE, UNKNOWN",
    "FFFFF, PPUPP, INCONCLUSIVE, UNKNOWN",
    "FFFF, PPPP, INCONCLUSIVE, UNKNOWN",
    "'', '', INCONCLUSIVE, UNKNOWN",
    "PPPPP, PPFPP, FIX_FAILED, FAIL"
  })
  void anEntryIsConfirmedByFourFailuresAndFivePasses(
      String unsafe, String fixed, Outcome outcome, Verdict verdict) {
    CatalogResult.Entry entry =
        CatalogRunner.judge(ENTRY, side(unsafe, 'F'), side(fixed, 'P'), 5, Optional.empty());

    assertThat(entry.outcome()).isEqualTo(outcome);
    assertThat(CatalogRunner.summary(List.of(entry, notRun())).verdict()).isEqualTo(verdict);
  }

  @Test
  void anEntryThatCannotRunSaysWhyAndIsNoPass() {
    assertThat(notRun().reason()).contains("needs root");
    assertThat(CatalogRunner.summary(List.of(notRun())).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  private static CatalogResult.Entry notRun() {
    return CatalogRunner.notRun(ENTRY, "it needs root.");
  }

  private static Side side(String verdicts, char expected) {
    return new Side(
        verdicts
            .chars()
            .mapToObj(
                it ->
                    new CatalogResult.Trial(
                        1,
                        "",
                        it == 'F' ? Verdict.FAIL : it == 'P' ? Verdict.PASS : Verdict.UNKNOWN,
                        it == expected,
                        List.of(),
                        ""))
            .toList(),
        null,
        null,
        null);
  }
}
