package io.mqlab.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.check.Verdict;
import io.mqlab.report.Browser.Scheme;
import io.mqlab.report.catalog.CatalogView;
import io.mqlab.report.compare.TrendView;
import io.mqlab.report.doctor.DoctorView;
import io.mqlab.report.run.TestRun;
import io.mqlab.report.tune.TuneView;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The pages of studies, at both widths. */
class StudyPagesIT extends InBrowser {
  @TempDir Path home;

  @Test
  void aPassOverAWarningIsNoAllClear() throws IOException {
    DoctorView warned = doctor(Finding.Severity.WARNING);
    show("doctor", warned);

    assertThat(warned.summary(TerminalText.PLAIN))
        .startsWith("WARNING: ")
        .contains("Cause: see key-skew.");
    assertThat(text(".verdict.doubtful .word")).isEqualTo("WARNING");
    browser.driver().findElement(By.cssSelector(".broker .squares")).sendKeys(Keys.ARROW_RIGHT);
    assertThat(text(".heat [role=status]")).isEqualTo("t-0: 5,000");
    assertThat(doctor(Finding.Severity.INFO).markdown()).startsWith("### mqlab: PASS");
  }

  @Test
  void tuneListsItsConfirmingRunsAndWhatItNeverTried() throws IOException {
    TuneResult.Confirmation runs =
        new TuneResult.Confirmation(
            Map.of(),
            List.of(100.0, 110.0),
            List.of(200.0, 210.0),
            new Change(1, null, Change.Outcome.BETTER, null));
    List<TuneResult.Candidate> candidates =
        List.of(new TuneResult.Candidate(Map.of(), 100.0, 5.0, 10.0, null));
    show(
        "tune",
        new TuneView(
            new TuneResult(
                1,
                Verdict.PASS,
                "Use it.",
                TuneResult.Goal.THROUGHPUT,
                50,
                candidates,
                List.of("a=1"),
                runs,
                Map.of(),
                null),
            new RunFolder(home)));

    assertThat(text("#confirmation")).contains("110/s", "210/s");
    assertThat(text("#untried")).isEqualTo("Never tried: a=1.");
  }

  @Test
  void theCatalogueSaysWhenACostWasNotMeasured() throws IOException {
    List<CatalogResult.Entry> entries =
        Stream.of(
                new CatalogResult.Side(List.of(), null, null, null),
                new CatalogResult.Side(List.of(), 9.0, null, null))
            .map(
                it ->
                    new CatalogResult.Entry(
                        "e",
                        "Entry",
                        "How.",
                        List.of(),
                        null,
                        CatalogResult.Outcome.CONFIRMED,
                        "",
                        it,
                        it))
            .toList();
    show(
        "catalog",
        new CatalogView(new CatalogResult(1, Verdict.PASS, "", entries), new RunFolder(home)));

    assertThat(text("main")).containsOnlyOnce("The cost of the fix was not measured.");
  }

  @Test
  void aTrendMarksItsShift() throws IOException {
    List<TrendResult.Run> runs =
        IntStream.range(10, 30)
            .mapToObj(
                day ->
                    new TrendResult.Run(
                        "run" + day, "2027-01-" + day + "T02:00:00Z", Verdict.PASS, null))
            .toList();
    TrendResult.Figure sent =
        new TrendResult.Figure(
            Metric.SENT,
            true,
            IntStream.range(0, 20)
                .mapToObj(at -> new TrendResult.Point(at, (at < 12 ? 1000 : 800) + at % 3))
                .toList(),
            List.of(
                new TrendResult.Level(0, 11, 1000, null, List.of()),
                new TrendResult.Level(12, 19, 800, -0.2, List.of("broker: " + TestRun.HOSTILE))),
            0.01);
    TrendResult.Line line = new TrendResult.Line(TestRun.HOSTILE, Map.of(), runs, List.of(sent));
    show(
        "trend",
        new TrendView(
            new TrendResult(
                1, "trend", Verdict.FAIL, "Worse.", "nightly", 0.05, List.of(line), List.of()),
            new RunFolder(home)));

    assertThat(text("table")).contains("-20.0%", TestRun.HOSTILE);
    browser
        .driver()
        .findElement(By.className("uplot"))
        .sendKeys(Keys.END, Keys.PAGE_UP, Keys.PAGE_UP, Keys.PAGE_UP, Keys.ARROW_LEFT);
    assertThat(text(".tooltip")).contains("Run 13, 2027-01-22", "first after a shift");
  }

  private DoctorView doctor(Finding.Severity severity) {
    Finding lag =
        new Finding("consumer-lag", severity, "group g", "Behind.", "Mend it.")
            .withCause("key-skew");
    HeatMap map =
        new HeatMap(
            "Lag",
            Gauge.Unit.NUMBER,
            List.of(new HeatMap.Row("group g", 1, 5000, List.of(new HeatMap.Cell("t-0", 5000)))));
    return new DoctorView(
        new DoctorResult(
            1,
            "doctor",
            Verdict.PASS,
            "Found 1.",
            "kafka://k",
            "2027-01-05T09:30:00Z",
            0,
            Finding.Severity.CRITICAL,
            List.of(lag),
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            List.of(map),
            null),
        new RunFolder(home));
  }

  private void show(String name, ResultView view) throws IOException {
    Path page = Files.writeString(home.resolve("report.html"), view.page().orElseThrow());
    for (int width : List.of(1200, 390)) {
      browser.open(page, Scheme.LIGHT, width);
      assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo((long) width);
      browser.screenshot(SCREENSHOTS.resolve(name + "-" + width + ".png"));
    }
  }

  private static String text(String selector) {
    return browser.driver().findElement(By.cssSelector(selector)).getDomProperty("textContent");
  }
}
