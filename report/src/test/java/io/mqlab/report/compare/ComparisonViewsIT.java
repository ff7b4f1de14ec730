package io.mqlab.report.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.Browser;
import io.mqlab.report.Browser.Scheme;
import io.mqlab.report.TerminalText;
import io.mqlab.report.run.TestRun;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Estimate;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.Range;
import io.mqlab.result.compare.Safety;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonViewsIT {
  @TempDir Path home;

  @Test
  void overlaysTheSidesAndKeepsUsersTextAsText() throws IOException {
    Comparison comparison = comparison(TestRun.HOSTILE);
    Path page =
        Files.writeString(
            home.resolve("report.html"),
            new ComparisonView(comparison, new RunFolder(home)).page().orElseThrow());

    try (Browser browser = new Browser()) {
      browser.open(page, Scheme.DARK, 375);

      assertThat(
              browser.evaluate(
                  "[...document.querySelectorAll('.chart b')].map(b => b.textContent).join()"))
          .isEqualTo(
              "Acknowledged,Acknowledged,End-to-end latency p99,End-to-end latency by percentile");
      assertThat(browser.evaluate("document.querySelector('h1 .subject').textContent"))
          .isEqualTo(TestRun.HOSTILE);
      assertThat(browser.evaluate("document.querySelectorAll('img').length")).isEqualTo(0L);
      assertThat(browser.evaluate("document.querySelector('details a').getAttribute('href')"))
          .isEqualTo("./run%20%230/report.html");
      assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
          .isEqualTo(true);
      assertThat(browser.console()).isEmpty();
      assertThat(browser.requests()).isEmpty();
    }
  }

  @Test
  void aBaselineKeptWithoutItsSeriesStillGetsItsTable() throws IOException {
    Comparison comparison = comparison("new");
    Files.delete(home.resolve("run #0/metrics.jsonl"));
    Files.delete(home.resolve("run #0/latency.hlog"));

    assertThat(new ComparisonView(comparison, new RunFolder(home)).page().orElseThrow())
        .contains("-22.0% to -18.0%")
        .doesNotContain("by percentile");
  }

  @Test
  void theTerminalTableLinesUpAndLetsNoEscapeThrough() {
    assertThat(
            new ComparisonView(comparison("n\033ew"), new RunFolder(Path.of("")))
                .summary(TerminalText.PLAIN))
        .doesNotContain("\033")
        .contains(
            """
              figure             base      new  change          interval
              acknowledged    1,000/s    800/s  -20.0%  -22.0% to -18.0%  REGRESSION
              end-to-end p50  5.00 ms  5.00 ms                            queueing
            """);
  }

  @Test
  void aScorecardSetsTheVariantsSideBySideAndClaimsNoConfidenceFromOneRun() throws IOException {
    Safety safe = new Safety(900L, 0L, 0, null, 3L, 2, List.of(2000L, 4000L), List.of(5000L), 1);
    Safety unsure = new Safety(900L, null, 1, null, 0L, 2, List.of(), List.of(), 0);
    Estimate rate = new Estimate(List.of(1000.0), 1000.0, null, null);
    BiFunction<String, Safety, Comparison.Side> side =
        (label, safety) ->
            new Comparison.Side(
                label, List.of(new Comparison.Run("run", Verdict.PASS, null)), safety, null);
    TestRun.passing().writeTo(home.resolve("run"));
    List<Comparison.Case> cases =
        List.of(
            new Comparison.Case(
                "rate",
                List.of(side.apply("a", null), side.apply("b", null)),
                List.of(new Comparison.Row(Metric.SUSTAINABLE, true, null, List.of(rate, rate))),
                List.of()),
            new Comparison.Case(
                "faults",
                List.of(side.apply("a", safe), side.apply("b", unsure)),
                List.of(),
                List.of()));
    ComparisonView view =
        new ComparisonView(
            new Comparison(
                1,
                Comparison.Kind.SERIES,
                Verdict.PASS,
                "",
                "suite",
                "target",
                0.05,
                1,
                cases,
                List.of()),
            new RunFolder(home));

    assertThat(view.markdown())
        .contains(
            "| rate | sustainable rate | 1,000/s | 1,000/s |",
            "| lost | 0 | unknown |",
            "| write outage, worst | 4.0 s | not measured |")
        .doesNotContain("confidence");
    try (Browser browser = new Browser()) {
      browser.open(
          Files.writeString(home.resolve("report.html"), view.page().orElseThrow()),
          Scheme.LIGHT,
          390);
      assertThat(browser.evaluate("document.querySelectorAll('#scorecard tbody tr').length"))
          .isEqualTo(9L + 1);
      assertThat(browser.evaluate("document.querySelectorAll('details.case[open]').length"))
          .isEqualTo(0L);
      assertThat(browser.console()).isEmpty();
    }
  }

  private Comparison comparison(String text) {
    List<Comparison.Run> runs = new ArrayList<>();
    for (int run = 0; run < 4; run++) {
      TestRun.passing().writeTo(home.resolve("run #" + run));
      runs.add(new Comparison.Run("run #" + run, Verdict.PASS, null));
    }
    Change slower = new Change(-0.2, new Range(-0.22, -0.18), Change.Outcome.REGRESSION, null);
    Estimate latency = new Estimate(List.of(5.0, 5.0), 5.0, null, null);
    Comparison.Case scenario =
        new Comparison.Case(
            text,
            List.of(
                new Comparison.Side("base", runs.subList(0, 2), null, null),
                new Comparison.Side(text, runs.subList(2, 4), null, null)),
            List.of(
                new Comparison.Row(
                    Metric.SENT,
                    true,
                    null,
                    List.of(
                        new Estimate(List.of(999.0, 1001.0), 1000.0, null, null),
                        new Estimate(List.of(799.0, 801.0), 800.0, null, slower))),
                new Comparison.Row(
                    Metric.END_TO_END_P50, false, "queueing", List.of(latency, latency))),
            List.of(new Comparison.Difference(text, Comparison.About.SETTING, List.of("1", text))));
    return new Comparison(
        Comparison.FORMAT,
        Comparison.Kind.COMPARISON,
        Verdict.FAIL,
        text,
        text,
        null,
        0.05,
        1,
        List.of(scenario),
        List.of(new Finding("load-differs", Finding.Severity.WARNING, text, text, text)));
  }
}
