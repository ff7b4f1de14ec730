package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables of a run's page. */
record RunTables(RunResult result) {
  private static final int MOST_ROWS = 200;

  Table latency() {
    List<Column> columns = new ArrayList<>(List.of(Column.name("Latency")));
    for (Percentile percentile : Percentile.values()) {
      columns.add(Column.number(percentile.label()));
    }
    columns.add(Column.number(either("Messages", "Operations")));
    List<List<Cell>> rows = new ArrayList<>();
    addLatency(rows, either("Publish", "Operation"), result.latency().publish(), Tone.PLAIN);
    addLatency(rows, "End-to-end", result.latency().endToEnd(), Tone.PLAIN);
    if (result.latency().endToEnd() != null) {
      List<Cell> row = rows.get(rows.size() - 1);
      WorkersView.of(result)
          .ifPresent(workers -> row.set(0, row.get(0).withRemark(workers.bound(), Tone.QUIET)));
    }
    Latencies warmup = result.warmupLatency();
    if (warmup != null) {
      addLatency(rows, "Warm-up, publish", warmup.publish(), Tone.QUIET);
      addLatency(rows, "Warm-up, end-to-end", warmup.endToEnd(), Tone.QUIET);
    }
    return new Table(columns, rows);
  }

  private static void addLatency(
      List<List<Cell>> rows, String name, @Nullable Percentiles latencies, Tone tone) {
    if (latencies == null) {
      return;
    }
    List<Cell> row = new ArrayList<>(List.of(Cell.of(name, tone)));
    for (Percentile percentile : Percentile.values()) {
      boolean supported = percentile.isSupportedBy(latencies);
      row.add(Cell.of(percentile.format(latencies), supported ? tone : Tone.QUIET));
    }
    row.add(Cell.of(Words.count(latencies.count()), tone));
    rows.add(row);
  }

  Table messages() {
    return new Table(
        List.of(Column.name("Messages"), Column.number("Count"), Column.text("Meaning")),
        CountView.all(result).stream().map(RunTables::row).toList());
  }

  private static List<Cell> row(CountView count) {
    Long value = count.value();
    return List.of(
        Cell.of(count.name(), count.tone()),
        value == null
            ? Cell.of(Phrases.NOT_MEASURED, Tone.QUIET)
            : Cell.of(Words.count(value), count.tone()),
        Cell.of(count.meaning(), Tone.QUIET));
  }

  Table faults() {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                Column.text("Fault"),
                Column.number("Began"),
                Column.number("Lasted"),
                Column.text("What happened"),
                Column.name("Failover"),
                Column.number(either("Write outage", "Outage")),
                Column.number("Recovery")));
    AppResult app = result.app();
    if (app != null) {
      columns.add(Column.number("Application"));
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (NotableFaults.Numbered listed : NotableFaults.of(result, MOST_ROWS)) {
      List<Cell> row = new ArrayList<>(row(listed));
      if (app != null) {
        row.add(length(app.recoveryMs(listed.fault()).orElse(null), "not seen"));
      }
      rows.add(row);
    }
    return new Table(columns, rows);
  }

  private static List<Cell> row(NotableFaults.Numbered listed) {
    FaultRecord fault = listed.fault();
    Failover failover = fault.failover();
    Cell what = Cell.of(fault.description());
    return List.of(
        Cell.of(listed.number() + ". " + fault.name()),
        Cell.of(Words.seconds(fault.startMs())),
        Cell.of(Words.length(fault.lengthMs())),
        fault.doubt() == null
            ? what
            : what.withRemark("Proves nothing: " + fault.doubt(), Tone.DOUBTFUL),
        failover == null
            ? Cell.of("none seen", Tone.QUIET)
            : Cell.of(Phrases.failover(fault, failover)),
        length(fault.writeOutageMs(), Phrases.NOT_MEASURED),
        length(fault.recoveryMs(), "not seen"));
  }

  private static Cell length(@Nullable Long millis, String absent) {
    return millis == null ? Cell.of(absent, Tone.QUIET) : Cell.of(Words.length(millis));
  }

  String faultsLeftOut() {
    return leftOut(result.faults().size(), NotableFaults.RULE);
  }

  Table sendErrors() {
    return new Table(
        List.of(Column.number(either("Sends", "Operations")), Column.text("Error")),
        result.sendErrors().entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .limit(MOST_ROWS)
            .map(error -> List.of(Cell.of(Words.count(error.getValue())), Cell.of(error.getKey())))
            .toList());
  }

  String sendErrorsLeftOut() {
    return leftOut(result.sendErrors().size(), "the commonest");
  }

  private String either(String ofMessages, String ofOperations) {
    return result.operations() == null ? ofMessages : ofOperations;
  }

  private static String leftOut(int all, String rule) {
    return all <= MOST_ROWS
        ? ""
        : "These are %s of %s: %s. All are in result.json."
            .formatted(MOST_ROWS, Words.count(all), rule);
  }
}
