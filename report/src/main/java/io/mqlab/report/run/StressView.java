package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.page.Chart.Tick;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.StressResult.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A stress run's steps: as a table, and as latency against rate. */
record StressView(StressResult stress) {
  /** The step that established the sustainable rate, if one did. */
  Optional<Step> confirmed() {
    if (stress.contradiction().isPresent()) {
      return Optional.empty();
    }
    return stress.steps().stream()
        .filter(step -> step.purpose() == StressResult.Purpose.CONFIRM && step.failure() == null)
        .max(Comparator.comparingDouble(Step::offeredPerSecond));
  }

  Table steps() {
    return new Table(
        List.of(
            Column.name("Step"),
            Column.number("Began"),
            Column.number("Lasted"),
            Column.number("Offered"),
            Column.number("Acknowledged"),
            Column.number("p50"),
            Column.number("p99"),
            Column.text("Outcome")),
        stress.steps().stream().map(StressView::row).toList());
  }

  /**
   * On a logarithmic axis of rate. Where a rate was tried twice, the later and longer try stands.
   */
  Optional<Chart.Curve> latencyByRate() {
    Map<Double, Step> byRate = new TreeMap<>();
    stress.steps().stream()
        .filter(step -> step.latency().furthest() != null)
        .forEach(step -> byRate.put(step.offeredPerSecond(), step));
    if (byRate.size() < 2) {
      return Optional.empty();
    }
    Collection<Step> steps = byRate.values();
    ToDoubleFunction<Step> p50 = step -> Objects.requireNonNull(step.latency().furthest()).p50Ms();
    ToDoubleFunction<Step> p99 = step -> Objects.requireNonNull(step.latency().furthest()).p99Ms();
    Predicate<Step> held = step -> step.failure() == null;
    List<Series> series =
        List.of(
            new Series(
                "p99, did not hold", "pink", Stroke.LARGE_DOTS, of(steps, held.negate(), p99)),
            new Series("p99, held", "orange", Stroke.DOTS, of(steps, held, p99)),
            new Series("p99", "orange", Stroke.BOLD, of(steps, any -> true, p99)),
            new Series("p50", "quiet", Stroke.SOLID, of(steps, any -> true, p50)));
    List<Tick> points =
        byRate.keySet().stream().map(rate -> new Tick(Math.log10(rate), Words.rate(rate))).toList();
    String subtitle = "log scales; large dots did not hold";
    Chart.Lines lines =
        new Chart.Lines("Latency against offered rate", subtitle, Chart.Scale.LATENCY, 220, series);
    return Optional.of(new Chart.Curve(lines, points, spaced(points)));
  }

  private static List<Tick> spaced(List<Tick> points) {
    double least = (points.get(points.size() - 1).at() - points.get(0).at()) / 9;
    List<Tick> ticks = new ArrayList<>();
    // The last label would hang over the edge.
    for (Tick point : points.subList(0, points.size() - 1)) {
      if (ticks.isEmpty() || point.at() - ticks.get(ticks.size() - 1).at() >= least) {
        ticks.add(point);
      }
    }
    return ticks;
  }

  private static List<@Nullable Double> of(
      Collection<Step> steps, Predicate<Step> included, ToDoubleFunction<Step> figure) {
    List<@Nullable Double> values = new ArrayList<>();
    steps.forEach(step -> values.add(included.test(step) ? figure.applyAsDouble(step) : null));
    return values;
  }

  private static List<Cell> row(Step step) {
    Percentiles latency = step.latency().furthest();
    return List.of(
        Cell.of(step.purpose().toString()),
        Cell.of(Words.seconds(step.startMs())),
        Cell.of(Words.seconds(step.lengthMs())),
        Cell.of(Words.rate(step.offeredPerSecond())),
        Cell.of(Words.rate(step.sentPerSecond())),
        Cell.of(latency == null ? "-" : Percentile.P50.format(latency)),
        Cell.of(latency == null ? "-" : Percentile.P99.format(latency)),
        step.failure() == null ? Cell.of("held") : Cell.of(step.failure(), Tone.DOUBTFUL));
  }
}
