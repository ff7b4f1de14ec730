package io.mqlab.report.history;

import io.mqlab.check.CheckResult;
import io.mqlab.check.History;
import io.mqlab.check.Verdict;
import io.mqlab.report.CheckFigures;
import io.mqlab.report.CheckView;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A checked history as one HTML file that needs no network. */
public final class HistoryPage {
  /** The checker whose results the plots go with. */
  private static final String PERF = "perf";

  record View(
      String file,
      List<String> reasons,
      List<String> notes,
      List<CheckView> checks,
      HistoryTimeline history,
      boolean plotsLeftOut) {}

  private HistoryPage() {}

  public static String render(CheckedFile checked, History history) {
    Map<String, Chart> charts = new HashMap<>();
    if (checked.checks().containsKey(PERF)) {
      PerfPlots.of(history).ifPresent(chart -> charts.put("plots", chart));
    }
    Verdict verdict = checked.verdict();
    View view =
        new View(
            checked.file(),
            checked.checks().values().stream()
                .filter(result -> result.verdict() == verdict)
                .map(CheckResult::explanation)
                .toList(),
            checked.notes(),
            checked.checks().entrySet().stream()
                .map(check -> entry(check.getKey(), check.getValue(), verdict))
                .toList(),
            HistoryTimeline.of(history, checked.witness()),
            history.clientFunctions().size() > PerfPlots.MOST_FUNCTIONS);
    return Page.render(
        Heading.of(verdict),
        checked.file(),
        "history/check.mustache",
        view,
        charts,
        HistoryTimeline.ASSETS);
  }

  /** The explanations that decide the verdict already stand at the top of the page. */
  private static CheckView entry(String name, CheckResult result, Verdict overall) {
    return new CheckView(
        name,
        result.verdict(),
        result.verdict() == overall ? "" : result.explanation(),
        CheckFigures.of(result));
  }
}
