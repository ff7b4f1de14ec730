package io.mqlab.report.compare;

import io.mqlab.api.broker.Finding;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Comparison;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A series or a comparison as {@code report.html}: one file that needs no network. */
public final class ComparisonPage {
  /** What {@code compare.mustache} reads. */
  record View(Comparison result, List<CaseView> cases) {
    String verdict() {
      return result.verdict().toString().toUpperCase(Locale.ROOT);
    }

    Tone tone() {
      return Tone.of(result.verdict());
    }

    String method() {
      return FigureTable.method(result);
    }

    boolean hasFindings() {
      return !result.findings().isEmpty();
    }

    List<ShownFinding> findings() {
      return result.findings().stream().map(ShownFinding::new).toList();
    }
  }

  record ShownFinding(Finding finding) {
    String title() {
      return finding.rule().replace('-', ' ');
    }

    Tone tone() {
      return Tone.of(finding.severity());
    }
  }

  private ComparisonPage() {}

  /** Draws the page for the folder {@code home}, from which the comparison finds its runs. */
  public static String render(Comparison comparison, Path home) {
    Map<String, Chart> charts = new LinkedHashMap<>();
    List<CaseView> cases = new ArrayList<>();
    for (Comparison.Case scenario : comparison.cases()) {
      Overlays overlays = new Overlays(scenario, home);
      List<Chart> wide =
          Stream.concat(overlays.overTime().stream(), overlays.byPercentile().stream()).toList();
      cases.add(
          new CaseView(
              new FigureTable(comparison, scenario),
              register(RunDots.of(scenario), charts),
              register(wide, charts)));
    }
    View view = new View(comparison, cases);
    return Page.render(
        view.verdict() + ": " + comparison.name() + " - mqlab", "compare.mustache", view, charts);
  }

  private static List<String> register(List<Chart> more, Map<String, Chart> charts) {
    List<String> ids = new ArrayList<>();
    for (Chart chart : more) {
      String id = "chart-" + charts.size();
      charts.put(id, chart);
      ids.add(id);
    }
    return ids;
  }
}
