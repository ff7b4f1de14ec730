package io.mqlab.report.catalog;

import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.CatalogResult.Side;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each entry's failure and fix side by side, as a page and as text. */
public record CatalogView(CatalogResult result, RunFolder folder) implements ResultView {
  private static final String METHOD =
      "Throughput and latency are from one short run each, with no faults, so a small difference"
          + " may be noise. To settle one, use 'mqlab bench --vary'.";

  @Override
  public Optional<String> page() {
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()),
            "catalogue",
            "catalog.mustache",
            this,
            Map.of(),
            List.of()));
  }

  @Override
  public void summarize(Summary out) {
    for (Shown shown : entries()) {
      CatalogResult.Entry entry = shown.entry();
      out.line(entry.name() + ": " + entry.title());
      out.line("  " + shown.outcome() + ". " + entry.reason());
      Optional.ofNullable(entry.bug()).ifPresent(bug -> out.line("  Bug: " + bug));
      out.line("  Fix: " + shown.fix());
      shown.noCost().forEach(it -> out.line("  " + it));
      out.table(shown.table());
    }
    out.verdict(result);
    out.rows("Method", method());
    out.path("Report", folder.report());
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
      return entry.outcome().name().replace('_', ' ');
    }

    Tone tone() {
      return switch (entry.outcome()) {
        case CONFIRMED -> Tone.GOOD;
        case FIX_FAILED -> Tone.BAD;
        case INCONCLUSIVE -> Tone.DOUBTFUL;
        case NOT_RUN -> Tone.QUIET;
      };
    }

    List<String> noCost() {
      return entry.outcome() == CatalogResult.Outcome.NOT_RUN
              || (entry.unsafe().deliveredPerSecond() != null
                  && entry.fixed().deliveredPerSecond() != null)
          ? List.of()
          : List.of("The cost of the fix was not measured.");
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
          rows,
          "Delivered, flat out",
          side -> Optional.ofNullable(side.deliveredPerSecond()),
          Words::rate);
      String at =
          Stream.of(entry.unsafe(), entry.fixed())
              .map(Side::latencyAtPerSecond)
              .filter(Objects::nonNull)
              .findFirst()
              .map(rate -> " at " + Words.rate(rate))
              .orElse("");
      for (Percentile point : List.of(Percentile.P50, Percentile.P99)) {
        figure(
            rows,
            point.label() + at,
            side -> Optional.ofNullable(side.latency()).map(point::millis),
            Words::latency);
      }
      return new Table(
          List.of(
              Column.name(""),
              Column.text("Unsafe"),
              Column.text("Fixed"),
              Column.number(entry.fixed().deliveredPerSecond() == null ? "" : "Ratio")),
          rows);
    }

    private void figure(
        List<List<Cell>> rows,
        String title,
        Function<Side, Optional<Double>> read,
        Function<Double, String> format) {
      Optional<Double> unsafe = read.apply(entry.unsafe());
      Optional<Double> fixed = read.apply(entry.fixed());
      Optional<String> ratio =
          unsafe
              .filter(it -> it > 0)
              .flatMap(base -> fixed.map(it -> String.format(Locale.ROOT, "%.2f×", it / base)));
      if (unsafe.isPresent() || fixed.isPresent()) {
        rows.add(
            List.of(
                Cell.of(title),
                Cell.of(unsafe.map(format).orElse(Phrases.NOT_MEASURED)),
                Cell.of(fixed.map(format).orElse(Phrases.NOT_MEASURED)),
                Cell.of(ratio.orElse(""))));
      }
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
