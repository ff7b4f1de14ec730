package io.mqlab.report.compare;

import io.mqlab.api.broker.Finding;
import io.mqlab.report.TerminalRows;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Metric;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is printed for a series or a comparison. */
public final class ComparisonSummary {
  private final TerminalRows out;
  private final Comparison comparison;

  private ComparisonSummary(Comparison comparison, boolean colour) {
    this.comparison = comparison;
    this.out = new TerminalRows(colour);
  }

  /** The summary, ending in a line end. */
  public static String render(Comparison comparison, Path report, boolean colour) {
    ComparisonSummary summary = new ComparisonSummary(comparison, colour);
    summary.out.verdict(comparison.verdict(), comparison.reason());
    summary.figures();
    summary.differences();
    comparison.findings().forEach(summary::finding);
    summary.out.row("Method", FigureTable.method(comparison));
    summary.out.row("Report", report.toString());
    return summary.out.toString();
  }

  private void figures() {
    for (Case scenario : comparison.cases()) {
      FigureTable table = new FigureTable(comparison, scenario);
      out.line(scenario.name() + " (" + table.runs() + ")");
      List<Row> rows = scenario.rows().stream().filter(this::isShown).toList();
      out.table(table.columns(), table.lines(rows).stream().map(FigureTable.Line::cells).toList());
    }
  }

  /** The page has every row. A long table here keeps to those that mean something. */
  private boolean isShown(Row row) {
    boolean brief = comparison.cases().size() > 1 || comparison.varied() != null;
    return !brief || row.decides() || row.metric().unit() != Metric.Unit.LATENCY;
  }

  /** What differs in one scenario of a suite usually differs in all, and is said once. */
  private void differences() {
    Map<List<Column>, List<List<Cell>>> byHeading = new LinkedHashMap<>();
    for (Case scenario : comparison.cases()) {
      Table table = new FigureTable(comparison, scenario).differences();
      table.rows().stream()
          .map(row -> row.cells().stream().map(Table.Placed::cell).toList())
          .forEach(
              row ->
                  byHeading.computeIfAbsent(table.columns(), unused -> new ArrayList<>()).add(row));
    }
    byHeading.forEach((columns, rows) -> out.table(columns, rows.stream().distinct().toList()));
  }

  private void finding(Finding finding) {
    boolean note = finding.severity() == Finding.Severity.INFO;
    out.row(finding.severity(), (note ? "" : finding.subject() + ": ") + finding.evidence());
    if (finding.remedy() != null) {
      out.row("", "Remedy: " + finding.remedy());
    }
  }
}
