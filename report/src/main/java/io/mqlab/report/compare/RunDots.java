package io.mqlab.report.compare;

import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.page.Chart.Tick;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Estimate;
import io.mqlab.result.compare.Metric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A dot for each run, side by side and in the order in which they ran, across each side's mean. */
final class RunDots {
  private static final int LABEL_ROOM = 48;
  private static final double SIDE_WIDTH = 0.6;

  private static final List<Metric> OTHERS =
      List.of(
          Metric.END_TO_END_P99,
          Metric.PUBLISH_P99,
          Metric.SENT_BYTES,
          Metric.RECEIVED_BYTES,
          Metric.OUTAGE);

  private RunDots() {}

  /** The scenario's rate, and its latency or else its rate in bytes. */
  static List<Chart> of(Case scenario) {
    return Stream.of(Metric.THROUGHPUT, OTHERS)
        .flatMap(choices -> first(choices, scenario).stream())
        .map(row -> of(scenario, row))
        .toList();
  }

  private static Optional<Row> first(List<Metric> choices, Case scenario) {
    return scenario.rows().stream()
        .filter(row -> choices.contains(row.metric()) && row.caveat() == null)
        .min(Comparator.comparing(row -> choices.indexOf(row.metric())));
  }

  private static Chart of(Case scenario, Row row) {
    int sides = scenario.sides().size();
    int count = row.estimates().stream().mapToInt(it -> it.values().size() + 2).sum() + 2;
    double scale = row.metric().unit() == Metric.Unit.BYTE_RATE ? 1.0 / (1 << 20) : 1;
    List<Tick> points = new ArrayList<>(List.of(new Tick(-0.5, "")));
    List<Tick> ticks = new ArrayList<>();
    List<Series> series = new ArrayList<>();
    for (int side = 0; side < sides; side++) {
      Estimate estimate = row.estimates().get(side);
      String label = scenario.sides().get(side).label();
      List<@Nullable Double> dots = new ArrayList<>(Collections.nCopies(count, null));
      List<@Nullable Double> mean = new ArrayList<>(dots);
      int runs = estimate.values().size();
      for (int place = 0; place <= runs + 1; place++) {
        if (place >= 1 && place <= runs) {
          dots.set(points.size(), estimate.values().get(place - 1) * scale);
        }
        mean.set(points.size(), estimate.mean() == null ? null : estimate.mean() * scale);
        points.add(new Tick(side + SIDE_WIDTH * ((double) place / (runs + 1) - 0.5), label));
      }
      ticks.add(new Tick(side, shortened(label, LABEL_ROOM / sides)));
      series.add(new Series("run", Overlays.colour(side), Stroke.DOTS, dots));
      series.add(new Series("mean", Overlays.colour(side), Stroke.MARK, mean));
    }
    points.add(new Tick(sides - 0.5, ""));
    Chart.Lines lines =
        new Chart.Lines(
            StringUtils.capitalize(row.metric().label()),
            unit(row.metric()) + "; each run, and the mean",
            row.metric().unit() == Metric.Unit.RATE ? Chart.Scale.RATE : Chart.Scale.NUMBER,
            150,
            series);
    return new Chart.Curve(lines, points, ticks);
  }

  private static String shortened(String label, int room) {
    return label.length() <= room ? label : "\u2026" + label.substring(label.length() - room + 1);
  }

  static String unit(Metric metric) {
    return switch (metric.unit()) {
      case RATE -> "messages a second";
      case BYTE_RATE -> "MiB a second";
      case LATENCY, TIME -> "milliseconds";
      case CPU -> "seconds";
      case RATIO -> "times";
      case BYTES -> "bytes";
    };
  }
}
