package io.mqlab.report.run;

import io.mqlab.report.page.Chart.Curve;
import io.mqlab.report.page.Chart.Lines;
import io.mqlab.report.page.Chart.Scale;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.page.Chart.Tick;
import io.mqlab.store.run.LatencyTag;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Latency by percentile, on an axis that counts nines: p90 is at 1 and p99.99 at 4. */
public final class PercentileCurve {
  private static final int NINES = 4;
  private static final int STEPS_PER_NINE = 20;
  private static final int LAST_STEP = NINES * STEPS_PER_NINE;
  private static final Tick MAX = new Tick(NINES + 0.7, "max");
  private static final List<Tick> TICKS =
      List.of(
          new Tick(0, "p0"),
          new Tick(Math.log10(2), "p50"),
          new Tick(1, "p90"),
          new Tick(2, "p99"),
          new Tick(3, "p99.9"),
          new Tick(4, "p99.99"),
          MAX);

  private PercentileCurve() {}

  static Optional<Curve> of(Map<LatencyTag, Histogram> histograms, boolean ofMessages) {
    List<Series> series = new ArrayList<>();
    add(
        series,
        ofMessages ? "publish" : "operation",
        "blue",
        Stroke.BOLD_DASHED,
        Stroke.DOTS,
        histograms.get(LatencyTag.PUBLISH));
    add(
        series,
        "end-to-end",
        "orange",
        Stroke.BOLD,
        Stroke.LARGE_DOTS,
        histograms.get(LatencyTag.END_TO_END));
    return of("By percentile", "after the warm-up, log scale", series);
  }

  /** The curve of the series that {@link #add} has made. */
  public static Optional<Curve> of(String title, String subtitle, List<Series> series) {
    if (series.isEmpty()) {
      return Optional.empty();
    }
    List<Tick> points = new ArrayList<>();
    for (int step = 0; step <= LAST_STEP; step++) {
      String label = "p" + percentile(step).stripTrailingZeros().toPlainString();
      points.add(new Tick(nines(step), label));
    }
    points.add(MAX);
    Lines lines = new Lines(title, subtitle, Scale.LATENCY, 200, series);
    return Optional.of(new Curve(lines, points, TICKS));
  }

  /** Adds a histogram's line, and a dot for its maximum. */
  public static void add(
      List<Series> series,
      String label,
      String colour,
      Stroke stroke,
      Stroke maxStroke,
      @Nullable Histogram micros) {
    if (micros == null) {
      return;
    }
    List<@Nullable Double> line = new ArrayList<>();
    for (int step = 0; step <= LAST_STEP; step++) {
      boolean supported = micros.getTotalCount() >= Math.pow(10, nines(step));
      line.add(
          supported ? micros.getValueAtPercentile(percentile(step).doubleValue()) / 1000.0 : null);
    }
    line.add(null);
    series.add(new Series(label, colour, stroke, line));
    // The maximum is a dot apart: a line to it would claim percentiles that were not measured.
    List<@Nullable Double> dot = new ArrayList<>(Collections.nCopies(LAST_STEP + 1, null));
    dot.add(micros.getMaxValue() / 1000.0);
    series.add(new Series(label + ", max", colour, maxStroke, dot));
  }

  private static double nines(int step) {
    return (double) step / STEPS_PER_NINE;
  }

  private static BigDecimal percentile(int step) {
    return BigDecimal.valueOf(100 - 100 / Math.pow(10, nines(step)))
        .setScale(step / STEPS_PER_NINE, RoundingMode.HALF_UP);
  }
}
