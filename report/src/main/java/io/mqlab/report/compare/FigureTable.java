package io.mqlab.report.compare;

import io.mqlab.api.Words;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Difference;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Comparison.Side;
import io.mqlab.result.compare.Estimate;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's figures as the terminal and the page both lay them out. */
record FigureTable(Comparison comparison, Case scenario) {
  /**
   * A line of the table.
   *
   * @param last whether it ends its metric's lines
   */
  record Line(Row row, @Nullable Change change, Tone tone, boolean last, List<Cell> cells) {}

  List<Column> columns() {
    List<Column> columns = new ArrayList<>(List.of(Column.name("figure")));
    if (sides() == 1) {
      Stream.of("mean", "95% interval", "lowest", "highest")
          .map(Column::number)
          .forEach(columns::add);
      columns.add(Column.name(""));
      return columns;
    }
    if (comparison.varied() == null) {
      scenario.sides().forEach(side -> columns.add(Column.number(side.label())));
    } else {
      columns.addAll(List.of(Column.text(comparison.varied()), Column.number("mean")));
    }
    columns.addAll(List.of(Column.number("change"), Column.number("interval"), Column.name("")));
    return columns;
  }

  List<Line> lines(List<Row> rows) {
    List<Line> lines = new ArrayList<>();
    for (Row row : rows) {
      if (sides() == 1) {
        lines.add(alone(row));
      } else if (comparison.varied() == null) {
        lines.add(changed(row, 1, row.metric().label(), mean(row, 0), mean(row, 1)));
      } else {
        for (int side = 0; side < sides(); side++) {
          String label = scenario.sides().get(side).label();
          lines.add(
              changed(row, side, side == 0 ? row.metric().label() : "", label, mean(row, side)));
        }
      }
    }
    return lines;
  }

  Table table(List<Line> lines) {
    return new Table(columns(), lines.stream().map(Line::cells).toList());
  }

  /** How many runs stand behind the figures: "5 runs", "base: 5 runs, new: 4 of 5 runs". */
  String runs() {
    List<Side> sides = scenario.sides();
    return sides.stream().map(FigureTable::runs).distinct().count() == 1
        ? runs(sides.get(0)) + (sides() > 1 ? " each" : "")
        : sides.stream().map(it -> it.label() + ": " + runs(it)).collect(Collectors.joining(", "));
  }

  private static String runs(Side side) {
    int counted = side.counted().size();
    return (counted < side.runs().size() ? counted + " of " : "")
        + Words.count(side.runs().size(), "run");
  }

  /** It has no rows unless there were faults to fare under. */
  Table safety() {
    List<Column> columns = new ArrayList<>(List.of(Column.name("under faults")));
    scenario
        .sides()
        .forEach(side -> columns.add(Column.number(sides() == 1 ? "all runs" : side.label())));
    return new Table(columns, SafetyRows.of(scenario));
  }

  Table differences() {
    List<Column> columns = new ArrayList<>(List.of(Column.name("differs"), Column.name("")));
    scenario.sides().forEach(side -> columns.add(Column.text(side.label())));
    return new Table(columns, scenario.differences().stream().map(FigureTable::cells).toList());
  }

  static String method(Comparison comparison) {
    List<Row> rows = comparison.cases().stream().flatMap(it -> it.rows().stream()).toList();
    if (rows.stream()
        .flatMap(it -> it.estimates().stream())
        .allMatch(it -> it.interval() == null)) {
      return "No figure has two good runs behind it, so its noise is unknown.";
    }
    if (comparison.cases().stream().allMatch(it -> it.sides().size() == 1)) {
      return "Each run gives one value. Means are geometric, and intervals are over the runs.";
    }
    if (rows.stream()
        .filter(Row::decides)
        .flatMap(it -> it.estimates().stream())
        .noneMatch(it -> it.change() != null && it.change().bounded())) {
      return "Means are geometric. These runs bound no change that is judged.";
    }
    return "Means are geometric, and intervals are over the runs. With 95% confidence, "
        + (comparison.decidingChanges() > 1
            ? "all " + comparison.decidingChanges() + " judged changes lie within their intervals."
            : "a change lies within its interval.")
        + " The threshold is "
        + Change.exactPercent(comparison.threshold())
        + ".";
  }

  static String format(Metric metric, double value) {
    return switch (metric.unit()) {
      case RATE -> Words.rate(value);
      case BYTES -> Words.count(Math.round(value)) + " B";
      case RATIO -> String.format(Locale.ROOT, "%.2f", value);
      case BYTE_RATE -> Words.bytes(value) + "/s";
      case LATENCY -> Words.latency(value);
      case TIME -> Words.length(Math.round(value));
      case CPU -> String.format(Locale.ROOT, value >= 100 ? "%,.0f s" : "%.2f s", value);
    };
  }

  private int sides() {
    return scenario.sides().size();
  }

  private static List<Cell> cells(Difference difference) {
    Tone tone = difference.about() == Comparison.About.LOAD ? Tone.DOUBTFUL : Tone.QUIET;
    return Stream.concat(
            Stream.of(
                Cell.of(difference.about().toString(), tone),
                Cell.of(difference.name().replaceFirst("^run\\.", "--"))),
            difference.values().stream().map(Cell::of))
        .toList();
  }

  private Line alone(Row row) {
    Estimate estimate = row.estimates().get(0);
    DoubleFunction<String> text = value -> format(row.metric(), value);
    List<Cell> cells =
        List.of(
            Cell.of(row.metric().label()),
            Cell.of(mean(row, 0)),
            Cell.of(range(estimate.interval(), Range::telling, text)),
            Cell.of(text.apply(Collections.min(estimate.values()))),
            Cell.of(text.apply(Collections.max(estimate.values()))),
            Cell.of(Objects.requireNonNullElse(row.caveat(), ""), Tone.QUIET));
    return new Line(row, null, Tone.PLAIN, true, cells);
  }

  private Line changed(Row row, int side, String... leading) {
    Change change = row.estimates().get(side).change();
    Cell outcome = side == 0 ? Cell.of("") : outcome(row, change);
    Tone figures = row.decides() ? Tone.PLAIN : Tone.QUIET;
    List<Cell> cells = new ArrayList<>();
    Stream.of(leading).forEach(text -> cells.add(Cell.of(text, figures)));
    cells.add(Cell.of(change == null ? "" : Change.percent(change.share()), figures));
    cells.add(
        Cell.of(
            change == null
                ? ""
                : range(change.interval(), any -> change.bounded(), Change::percent),
            figures));
    cells.add(outcome);
    return new Line(row, change, outcome.tone(), side == sides() - 1, cells);
  }

  private Cell outcome(Row row, @Nullable Change change) {
    if (!row.decides()) {
      return Cell.of(Objects.requireNonNullElse(row.caveat(), "not judged"), Tone.QUIET);
    }
    // A variant is an experiment, and being slower is no fault in it.
    boolean gate = comparison.kind() == Comparison.Kind.COMPARISON;
    return switch (change == null ? Change.Outcome.CANNOT_TELL : change.outcome()) {
      case BETTER -> Cell.of("better", Tone.GOOD);
      case NO_REGRESSION -> Cell.of(gate ? "no regression" : "no clear difference");
      case SLIGHTLY_WORSE -> Cell.of("slightly worse");
      case WORSE -> Cell.of("worse", gate ? Tone.DOUBTFUL : Tone.BAD);
      case CANNOT_TELL -> Cell.of("cannot tell", Tone.DOUBTFUL);
      case REGRESSION -> Cell.of(gate ? "REGRESSION" : "worse", Tone.BAD);
    };
  }

  static String mean(Row row, int side) {
    Estimate estimate = row.estimates().get(side);
    if (estimate.mean() == null) {
      return estimate.values().isEmpty() ? "not measured" : "not in every run";
    }
    return format(row.metric(), estimate.mean());
  }

  private static String range(
      @Nullable Range range, Predicate<Range> telling, DoubleFunction<String> text) {
    if (range == null) {
      return "";
    }
    return telling.test(range)
        ? text.apply(range.low()) + " to " + text.apply(range.high())
        : "too wide";
  }
}
