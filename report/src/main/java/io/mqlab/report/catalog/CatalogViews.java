package io.mqlab.report.catalog;

import io.mqlab.api.Words;
import io.mqlab.report.TerminalRows;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.CatalogResult.Side;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each entry's failure and fix side by side, as a page and as text. */
public record CatalogViews(CatalogResult result) {
  private static final String METHOD =
      "Throughput and latency are from one short run each, with no faults, so a small difference"
          + " may be noise. To settle one, use 'mqlab bench --vary'.";
  private static final String UNMEASURED = "not measured";

  public String page() {
    return Page.render(verdict() + ": catalogue - mqlab", "catalog.mustache", this, Map.of());
  }

  public String text(Path report, boolean colour) {
    TerminalRows out = new TerminalRows(colour);
    for (Shown shown : entries()) {
      CatalogResult.Entry entry = shown.entry();
      out.line(entry.name() + ": " + entry.title());
      out.line("  " + shown.outcome() + ". " + entry.reason());
      out.line("  Fix: " + shown.fix());
      out.table(shown.table());
    }
    out.verdict(result.verdict(), result.reason());
    method().forEach(text -> out.row("Method", text));
    out.row("Report", report.toString());
    return out.toString();
  }

  String verdict() {
    return result.verdict().toString().toUpperCase(Locale.ROOT);
  }

  Tone tone() {
    return Tone.of(result.verdict());
  }

  List<String> method() {
    return result.entries().stream().anyMatch(it -> it.fixed().deliveredPerSecond() != null)
        ? List.of(METHOD)
        : List.of();
  }

  List<Shown> entries() {
    return result.entries().stream().map(Shown::new).toList();
  }

  record Shown(CatalogResult.Entry entry) {
    String outcome() {
      return entry.outcome().toString().replace('-', ' ').toUpperCase(Locale.ROOT);
    }

    Tone tone() {
      return switch (entry.outcome()) {
        case CONFIRMED -> Tone.GOOD;
        case FIX_FAILED -> Tone.BAD;
        case INCONCLUSIVE -> Tone.DOUBTFUL;
        case NOT_RUN -> Tone.QUIET;
      };
    }

    String fix() {
      return String.join(", ", entry.fix());
    }

    List<CatalogResult.Trial> runs() {
      return Stream.of(entry.unsafe(), entry.fixed())
          .flatMap(side -> side.trials().stream())
          .toList();
    }

    Table table() {
      List<List<Cell>> rows = new ArrayList<>();
      for (int at = 0; at < entry.unsafe().trials().size(); at++) {
        rows.add(
            List.of(
                Cell.of("Seed " + entry.unsafe().trials().get(at).seed()),
                trial(entry.unsafe(), at),
                trial(entry.fixed(), at),
                Cell.of("")));
      }
      figure(
              "Delivered, flat out",
              side -> Optional.ofNullable(side.deliveredPerSecond()),
              Words::rate)
          .ifPresent(rows::add);
      String at =
          Stream.of(entry.unsafe(), entry.fixed())
              .map(Side::latencyAtPerSecond)
              .filter(Objects::nonNull)
              .findFirst()
              .map(rate -> " at " + Words.rate(rate))
              .orElse("");
      figure(
              "p50" + at,
              side -> Optional.ofNullable(side.latency()).map(Percentiles::p50Ms),
              Words::latency)
          .ifPresent(rows::add);
      figure(
              "p99" + at,
              side -> Optional.ofNullable(side.latency()).map(Percentiles::p99Ms),
              Words::latency)
          .ifPresent(rows::add);
      return Table.of(
          List.of(
              Column.name(""),
              Column.text("Unsafe"),
              Column.text("Fixed"),
              Column.number(entry.fixed().deliveredPerSecond() == null ? "" : "Ratio")),
          rows);
    }

    private Optional<List<Cell>> figure(
        String title, Function<Side, Optional<Double>> read, Function<Double, String> format) {
      Optional<Double> unsafe = read.apply(entry.unsafe());
      Optional<Double> fixed = read.apply(entry.fixed());
      Optional<String> ratio =
          unsafe
              .filter(it -> it > 0)
              .flatMap(base -> fixed.map(it -> String.format(Locale.ROOT, "%.2f×", it / base)));
      return unsafe
          .or(() -> fixed)
          .map(
              any ->
                  List.of(
                      Cell.of(title),
                      Cell.of(unsafe.map(format).orElse(UNMEASURED)),
                      Cell.of(fixed.map(format).orElse(UNMEASURED)),
                      Cell.of(ratio.orElse(""))));
    }

    private static Cell trial(Side side, int at) {
      if (at >= side.trials().size()) {
        return Cell.of("not run", Tone.QUIET);
      }
      CatalogResult.Trial trial = side.trials().get(at);
      return Cell.of(
          trial.anomalies().isEmpty()
              ? trial.verdict().toString()
              : String.join(", ", trial.anomalies()),
          Tone.of(trial.verdict()));
    }
  }
}
