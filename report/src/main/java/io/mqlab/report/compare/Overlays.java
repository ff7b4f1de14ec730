package io.mqlab.report.compare;

import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Chart.Scale;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.run.PercentileCurve;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.run.Phases;
import io.mqlab.store.run.LatencyTag;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Every side of a scenario on the same axes, drawn from the counted runs' folders. */
final class Overlays {
  private static final List<String> COLOURS =
      List.of("blue", "orange", "green", "pink", "sky", "violet", "charcoal", "grey");
  private static final int MOST_STEPS = 200;

  private final Case scenario;
  private final List<List<RunFolder>> sides;
  private final boolean endToEnd;

  Overlays(Case scenario, Path home) {
    this.scenario = scenario;
    Path from = home.toAbsolutePath().normalize();
    Function<Comparison.Run, RunFolder> folder =
        run -> new RunFolder(from.resolve(run.folder()).normalize());
    this.sides =
        scenario.sides().stream()
            .map(side -> side.counted().stream().map(folder).toList())
            .toList();
    this.endToEnd = has(Metric.END_TO_END_P50) || has(Metric.SUSTAINABLE);
  }

  static String colour(int side) {
    return COLOURS.get(side % COLOURS.size());
  }

  /** None if the runs were kept without their series. */
  List<Chart> charts() {
    return sides.stream().flatMap(List::stream).allMatch(RunFolder::holdsIntervals)
        ? Stream.concat(timeline().stream(), byPercentile().stream()).toList()
        : List.of();
  }

  private Optional<Chart.Curve> byPercentile() {
    if (!has(Metric.PUBLISH_P50) && !has(Metric.END_TO_END_P50)) {
      return Optional.empty();
    }
    List<Series> series = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      PercentileCurve.add(
          series, label(side), colour(side), stroke(side), Stroke.DOTS, pooled(side));
    }
    return PercentileCurve.of(
        latencyName() + " by percentile", "all runs together, log scale" + caveat(), series);
  }

  private @Nullable Histogram pooled(int side) {
    Histogram all = null;
    for (RunFolder run : sides.get(side)) {
      Histogram one =
          run.readLatencies().get(endToEnd ? LatencyTag.END_TO_END : LatencyTag.PUBLISH);
      if (all == null) {
        all = one;
      } else if (one != null) {
        all.add(one);
      }
    }
    return all;
  }

  /** Empty if the runs were too short. */
  private Optional<Chart> timeline() {
    List<Phases> phases =
        sides.stream().flatMap(List::stream).map(run -> run.readResult().phases()).toList();
    long longestMs = phases.stream().mapToLong(Phases::loadEndMs).max().orElse(0);
    long stepMs = 1000 * (1 + longestMs / 1000 / MOST_STEPS);
    int steps = (int) (longestMs / stepMs);
    if (steps < 2) {
      return Optional.empty();
    }
    boolean received = !has(Metric.SENT) && has(Metric.RECEIVED);
    List<Series> rates = new ArrayList<>();
    List<Series> extremes = new ArrayList<>();
    List<Series> latencies = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      List<LoadCurve> curves = new ArrayList<>();
      for (RunFolder run : sides.get(side)) {
        curves.add(LoadCurve.of(run, run.readResult().phases(), stepMs, steps, received, endToEnd));
      }
      var perSecond = curves.stream().map(LoadCurve::perSecond).toList();
      var p99s = curves.stream().map(LoadCurve::p99Ms).toList();
      String label = label(side);
      String colour = colour(side);
      rates.add(new Series(label, colour, stroke(side), across(perSecond, 0.5, steps)));
      latencies.add(new Series(label, colour, stroke(side), across(p99s, 0.5, steps)));
      if (sides.size() <= 2 && curves.size() > 1) {
        extremes.add(
            new Series(label + ", highest", colour, Stroke.FAINT, across(perSecond, 1, steps)));
        extremes.add(
            new Series(label + ", lowest", colour, Stroke.FAINT, across(perSecond, 0, steps)));
      }
    }
    rates.addAll(extremes);
    List<Chart.Panel> panels = new ArrayList<>();
    panels.add(
        new Chart.Lines(
            received ? "Received" : has(Metric.SUCCEEDED) ? "Succeeded" : "Acknowledged",
            (has(Metric.SUCCEEDED) ? "operations" : "messages") + " a second, median of the runs",
            Scale.RATE,
            150,
            rates));
    if (latencies.stream().flatMap(it -> it.values().stream()).anyMatch(Objects::nonNull)) {
      panels.add(
          new Chart.Lines(
              latencyName() + " p99",
              "median of the runs, log scale" + caveat(),
              Scale.LATENCY,
              130,
              latencies));
    }
    long warmupMs = phases.stream().mapToLong(Phases::warmupEndMs).min().orElse(0);
    return Optional.of(
        new Chart.Timeline(
            steps * stepMs,
            LongStream.rangeClosed(0, steps).map(step -> step * stepMs).boxed().toList(),
            warmupMs > 0 ? List.of(new Chart.Band(0, warmupMs, Chart.Style.ASIDE)) : List.of(),
            panels));
  }

  /** At each step, the given quantile of the runs that lasted so long. */
  private static List<@Nullable Double> across(
      List<List<@Nullable Double>> runs, double quantile, int steps) {
    List<@Nullable Double> values = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      int at = step;
      List<Double> sorted =
          runs.stream().map(run -> run.get(at)).filter(Objects::nonNull).sorted().toList();
      double rank = quantile * (sorted.size() - 1);
      values.add(
          sorted.isEmpty()
              ? null
              : (sorted.get((int) Math.floor(rank)) + sorted.get((int) Math.ceil(rank))) / 2);
    }
    return values;
  }

  private boolean has(Metric metric) {
    return scenario.rows().stream().anyMatch(row -> row.metric() == metric);
  }

  private String caveat() {
    Metric shown = endToEnd ? Metric.END_TO_END_P50 : Metric.PUBLISH_P50;
    return scenario.rows().stream()
        .filter(row -> row.metric() == shown && row.caveat() != null)
        .map(row -> "; " + row.caveat())
        .findFirst()
        .orElse("");
  }

  private String latencyName() {
    return endToEnd ? "End-to-end latency" : "Publish latency";
  }

  private String label(int side) {
    Comparison.Side shown = scenario.sides().get(side);
    return shown.label().isEmpty() ? "runs" : shown.label();
  }

  private static Stroke stroke(int side) {
    return side < COLOURS.size() ? Stroke.BOLD : Stroke.BOLD_DASHED;
  }
}
