package io.mqlab.report.compare;

import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.FindingView;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Metric;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The views of a series or a comparison, which finds its runs from its folder. */
public record ComparisonView(Comparison result, RunFolder folder) implements ResultView {
  private static final int MOST_DIFFERENCES = 20;

  /** What {@code compare.mustache} reads. */
  record Model(Comparison result, String method, List<FindingView> findings, List<CaseView> cases) {
    boolean hasFindings() {
      return !findings.isEmpty();
    }

    Table scorecard() {
      return Scorecard.of(result);
    }
  }

  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    Table scorecard = Scorecard.of(result);
    // One run a side gives no interval, and so nothing beyond the scorecard.
    boolean repeated =
        result.cases().stream()
            .flatMap(it -> it.sides().stream())
            .anyMatch(it -> it.runs().size() > 1);
    if (repeated || !scorecard.hasRows()) {
      summarizeCases(out);
    }
    if (scorecard.hasRows()) {
      out.table(scorecard);
    }
    result.findings().forEach(out::finding);
    out.row("Method", FigureTable.method(result));
    out.path("Report", folder.report());
  }

  private void summarizeCases(Summary out) {
    // What differs in one scenario of a suite usually differs in all, and is said once.
    Map<List<Column>, Set<List<Cell>>> differences = new LinkedHashMap<>();
    for (Case scenario : result.cases()) {
      FigureTable figures = new FigureTable(result, scenario);
      out.line(scenario.name() + " (" + figures.runs() + ")");
      if (figures.safety().hasRows()) {
        out.table(figures.safety());
      }
      out.table(
          figures.table(figures.lines(scenario.rows().stream().filter(this::isPrinted).toList())));
      Table differing = figures.differences();
      if (differing.hasRows()) {
        differences
            .computeIfAbsent(differing.columns(), any -> new LinkedHashSet<>())
            .addAll(differing.body());
      }
    }
    differences.forEach(
        (columns, rows) -> {
          if (rows.size() <= MOST_DIFFERENCES) {
            out.table(new Table(columns, List.copyOf(rows)));
          } else {
            out.row(
                "Differences",
                "The sides differ in "
                    + rows.size()
                    + " settings and facts, which the report lists.");
          }
        });
  }

  /** The page has every row. A long table on a terminal keeps to those that mean something. */
  private boolean isPrinted(Row row) {
    boolean brief = result.cases().size() > 1 || result.varied() != null;
    return !brief || row.decides() || row.metric().unit() != Metric.Unit.LATENCY;
  }

  @Override
  public Optional<String> page() {
    Map<String, Chart> charts = new LinkedHashMap<>();
    List<CaseView> cases = new ArrayList<>();
    for (Case scenario : result.cases()) {
      cases.add(
          new CaseView(
              new FigureTable(result, scenario),
              register(RunDots.of(scenario), charts),
              register(new Overlays(scenario, folder.path()).charts(), charts)));
    }
    List<FindingView> findings =
        result.findings().stream().map(it -> new FindingView(it, it.evidence())).toList();
    Model model = new Model(result, FigureTable.method(result), findings, cases);
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()),
            result.name(),
            "compare.mustache",
            model,
            charts,
            List.of()));
  }

  static List<String> register(List<Chart> more, Map<String, Chart> charts) {
    List<String> ids = new ArrayList<>();
    for (Chart chart : more) {
      String id = "chart-" + charts.size();
      charts.put(id, chart);
      ids.add(id);
    }
    return ids;
  }
}
