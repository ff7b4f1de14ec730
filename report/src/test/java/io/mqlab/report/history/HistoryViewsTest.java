package io.mqlab.report.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.CheckResult;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.report.history.FaultSpans.Span;
import io.mqlab.report.page.Chart;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HistoryViewsTest {
  @Test
  void pairsTheNemesissStartsWithItsStops() {
    assertThat(FaultSpans.of(TestHistories.nemesis("start", "start", "stop", "stop", "start")))
        .containsExactly(new Span(0, 2, "fault"), new Span(4, 4, "fault"));
    assertThat(
            FaultSpans.of(
                TestHistories.nemesis(
                    "start-partition", "kill", "stop-partition", "pause", "start", "resume")))
        .containsExactly(
            new Span(0, 2, "partition"), new Span(1, 4, "kill"), new Span(3, 5, "pause"));
  }

  @Test
  void plotsLatencyWhereAnOperationBeganAndRateWhereItEnded() {
    History history =
        History.of(
            List.of(
                at(0, Op.Type.INVOKE, 0L, "read"),
                at(150, Op.Type.INFO, Op.NEMESIS, "start"),
                at(250, Op.Type.OK, 0L, "read"),
                at(300, Op.Type.INVOKE, 0L, "read"),
                at(600, Op.Type.INFO, Op.NEMESIS, "stop"),
                at(999, Op.Type.INFO, 0L, "read")));
    Chart.Timeline chart = (Chart.Timeline) PerfPlots.of(history).orElseThrow();
    assertThat(chart.bands()).containsExactly(new Chart.Band(150, 600, Chart.Style.FAULT));
    List<Chart.Series> latency = ((Chart.Lines) chart.panels().get(1)).series();
    List<Chart.Series> rate = ((Chart.Lines) chart.panels().get(2)).series();
    assertThat(latency.get(0).values()).hasSize(10).startsWith(250.0, null, null, null);
    assertThat(rate.get(0).values()).startsWith(0.0, 0.0, 10.0, 0.0);
    assertThat(rate.get(2).values()).endsWith(0.0, 10.0);
    assertThat(PerfPlots.of(History.of(List.of(Op.invoke(0, "read", null))))).isEmpty();
  }

  @Test
  void saysWhenAHistoryIsTooLongToDrawWhole() {
    History history = History.of(TestHistories.losing(5, 100, 3));
    assertThat(HistoryTimeline.of(history, List.of(150), 40).remark())
        .endsWith("lines 131 to 170.");
    assertThat(HistoryTimeline.of(history, List.of(150)).remark()).isEmpty();
  }

  @Test
  void tellsTheWorstVerdictAndKeepsControlCharactersFromTheTerminal() {
    Map<String, CheckResult> checks = new LinkedHashMap<>();
    checks.put("a", new CheckResult(Verdict.UNKNOWN, "Unsure.", Map.of(), List.of(1)));
    checks.put("b", new CheckResult(Verdict.FAIL, "Lost.", Map.of("lostCount", 2L), List.of(7)));
    CheckedFile checked = new CheckedFile("h\u001b[2J", checks, List.of("Cut."));
    assertThat(checked.witness()).containsExactly(7);
    assertThat(checked.toText(Path.of("r.html"), false))
        .isEqualTo(
            """
            FAIL: h\\u001b[2J
              a (unknown): Unsure.
              b (fail): Lost.
              Note: Cut.
              Timeline: r.html\
            """);
    assertThat(checked.toJson(null))
        .contains("\"verdict\":\"fail\",\"checks\":{\"a\":")
        .contains("\"b\":{\"verdict\":\"fail\",\"explanation\":\"Lost.\",\"lostCount\":2}");
  }

  private static Op at(long millis, Op.Type type, Object process, String f) {
    return new Op(type, process, f, null, millis * 1_000_000, Map.of());
  }
}
