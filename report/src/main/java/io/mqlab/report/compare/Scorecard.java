package io.mqlab.report.compare;

import io.mqlab.report.Phrases;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Comparison.Side;
import io.mqlab.result.compare.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The chief figures of several scenarios in one table, with a column for each variant. */
final class Scorecard {
  private static final List<Metric> LATENCIES =
      List.of(Metric.END_TO_END_P50, Metric.END_TO_END_P99);

  private Scorecard() {}

  /** It has no rows unless a suite was run with something varied. */
  static Table of(Comparison comparison) {
    List<Case> cases = comparison.cases();
    if (comparison.varied() == null || cases.size() < 2) {
      return new Table(List.of(), List.of());
    }
    List<Column> columns = new ArrayList<>(List.of(Column.name("scenario"), Column.name("figure")));
    cases.get(0).sides().forEach(side -> columns.add(Column.number(side.label())));
    List<List<Cell>> body = new ArrayList<>();
    for (Case scenario : cases) {
      List<List<Cell>> rows = rows(scenario);
      for (int at = 0; at < rows.size(); at++) {
        body.add(
            Stream.concat(Stream.of(Cell.of(at == 0 ? scenario.name() : "")), rows.get(at).stream())
                .toList());
      }
    }
    return new Table(columns, body);
  }

  private static List<List<Cell>> rows(Case scenario) {
    Stream<Row> rate =
        scenario.rows().stream().filter(row -> Metric.THROUGHPUT.contains(row.metric())).limit(1);
    Stream<Row> latencies =
        scenario.rows().stream().filter(row -> LATENCIES.contains(row.metric()));
    List<List<Cell>> rows = new ArrayList<>();
    Stream.concat(rate, latencies)
        .filter(row -> row.caveat() == null)
        .forEach(
            row ->
                rows.add(
                    SafetyRows.row(
                        row.metric().label(), scenario, side -> cell(scenario, row, side))));
    rows.addAll(SafetyRows.of(scenario));
    return rows.isEmpty()
        ? List.of(
            SafetyRows.row("any", scenario, side -> Cell.of(Phrases.NOT_MEASURED, Tone.DOUBTFUL)))
        : rows;
  }

  /** A mean that leaves runs out is marked, since they may have been the slow ones. */
  private static Cell cell(Case scenario, Row row, Side side) {
    String mean = FigureTable.mean(row, scenario.sides().indexOf(side));
    int counted = side.counted().size();
    return counted == side.runs().size()
        ? Cell.of(mean)
        : Cell.of(
            counted == 0
                ? "no good run"
                : "%s (%s of %s runs)".formatted(mean, counted, side.runs().size()),
            Tone.DOUBTFUL);
  }
}
