package io.mqlab.report.run;

import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Chart.Lines;
import io.mqlab.report.page.Chart.Panel;
import io.mqlab.report.page.Chart.Scale;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.run.ChartPoint.Flow;
import io.mqlab.report.run.ChartPoint.Range;
import io.mqlab.report.run.ChartPoint.Worst;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The panels that are drawn from a run's samples. What was not measured gets no line. */
public record SeriesPanels(List<ChartPoint> points, long samplesPerPoint) {
  private static final List<String> COLOURS =
      List.of("blue", "orange", "ink", "sky", "pink", "green");
  private static final MathContext DIGITS = new MathContext(5);

  public static SeriesPanels of(RunFolder folder) {
    MergedSeries series = new MergedSeries();
    folder.forEachSample(series);
    List<ChartPoint> points = series.finish();
    return new SeriesPanels(points, series.samplesPerPoint());
  }

  private boolean merged() {
    return samplesPerPoint > 1;
  }

  /** How the series was shortened; empty if it was not. */
  String mergeNote() {
    return merged()
        ? "Each point merges %s (%s), and keeps their worst latency, and their lowest rate beside the mean."
            .formatted(
                Words.count(samplesPerPoint, "sample"), Words.seconds(points.get(0).millis()))
        : "";
  }

  public List<Long> edges() {
    List<Long> edges = new ArrayList<>();
    points.stream().limit(1).forEach(first -> edges.add(first.startMs()));
    points.forEach(point -> edges.add(point.endMs()));
    return edges;
  }

  List<Panel> throughputAndLatency(RunResult result) {
    List<Panel> panels = new ArrayList<>();
    if (!points.isEmpty()) {
      panels.add(throughput(result));
      addLatency(
          panels, ofMessages(result) ? "Publish latency" : "Latency", "blue", ChartPoint::publish);
      addLatency(
          panels,
          result.app() == null ? "End-to-end latency" : "Latency from input to output",
          "orange",
          ChartPoint::endToEnd);
      // The application's lag belongs beside its latency, and not among the machine's readings.
      SortedSet<String> lags = families().get(Names.of(Gauge.LAG));
      if (lags != null) {
        panels.add(gauges(Gauge.LAG.title(), Gauge.LAG.unit(), List.copyOf(lags)));
      }
    }
    return panels;
  }

  private Lines throughput(RunResult result) {
    List<Series> series = new ArrayList<>();
    if (!ofMessages(result) || result.messages().acknowledged() != null) {
      addFlow(series, Phrases.acknowledged(result), "blue", Stroke.BOLD, ChartPoint::acknowledged);
    }
    if (result.messages().received() != null) {
      addFlow(series, "received", "orange", Stroke.FILLED, ChartPoint::received);
    }
    if (points.stream().anyMatch(point -> point.unacknowledged().count() > 0)) {
      String label =
          (ofMessages(result) ? "unacknowledged" : "errors") + (merged() ? ", highest" : "");
      Function<ChartPoint, @Nullable Flow> errors =
          point -> point.unacknowledged().count() == 0 ? null : point.unacknowledged();
      series.add(
          series(label, "ink", Stroke.FILLED, within(errors, it -> it.perSecond().highest())));
    }
    Double target = result.throughput().targetPerSecond();
    if (target != null) {
      long loadEndMs = result.phases().loadEndMs();
      series.add(
          series(
              "target",
              "quiet",
              Stroke.DASHED,
              point -> point.startMs() + point.millis() / 2 < loadEndMs ? target : null));
    }
    String unit = ofMessages(result) ? "messages a second" : "operations a second";
    return new Lines("Throughput", unit, Scale.RATE, 170, series);
  }

  private static boolean ofMessages(RunResult result) {
    return result.operations() == null;
  }

  private void addFlow(
      List<Series> series,
      String label,
      String colour,
      Stroke stroke,
      Function<ChartPoint, Flow> flow) {
    series.add(series(label, colour, stroke, point -> point.meanPerSecond(flow.apply(point))));
    if (merged()) {
      series.add(
          series(
              label + ", lowest",
              colour,
              Stroke.FAINT,
              point -> flow.apply(point).perSecond().lowest()));
    }
  }

  private void addLatency(
      List<Panel> panels, String title, String colour, Function<ChartPoint, @Nullable Worst> part) {
    if (points.stream().anyMatch(point -> part.apply(point) != null)) {
      panels.add(
          new Lines(
              title,
              merged() ? "worst of each point's samples, log scale" : "log scale",
              Scale.LATENCY,
              120,
              List.of(
                  series("p99", colour, Stroke.SOLID, within(part, Worst::p99Ms)),
                  series("p50", "quiet", Stroke.SOLID, within(part, Worst::p50Ms)),
                  series("max", colour, Stroke.FAINT, within(part, Worst::maxMs)))));
    }
  }

  private Map<String, SortedSet<String>> families() {
    Map<String, SortedSet<String>> families = new TreeMap<>();
    for (ChartPoint point : points) {
      for (String name : point.gauges().keySet()) {
        int dot = name.indexOf('.');
        families
            .computeIfAbsent(dot > 0 ? name.substring(0, dot) : name, unused -> new TreeSet<>())
            .add(name);
      }
    }
    return families;
  }

  /** One panel for each family of gauges: {@code cpu.n1} and {@code cpu.n2} share "cpu". */
  public List<Panel> gauges() {
    Map<String, SortedSet<String>> families = families();
    families.remove(Names.of(Gauge.LAG));
    List<Panel> panels = new ArrayList<>();
    for (Gauge kind : Gauge.values()) {
      SortedSet<String> names = families.remove(Names.of(kind));
      if (names != null) {
        panels.add(gauges(kind.title(), kind.unit(), List.copyOf(names)));
      }
    }
    families.forEach(
        (family, names) -> panels.add(gauges(family, Gauge.Unit.NUMBER, List.copyOf(names))));
    return panels;
  }

  // Nothing says whether a gauge is worse high or low, so a merged one keeps both.
  private Lines gauges(String title, Gauge.Unit unit, List<String> names) {
    double scale =
        switch (unit) {
          case BYTES -> 1.0 / (1 << 20);
          case SHARE -> 100;
          default -> 1;
        };
    String measure =
        switch (unit) {
          case CORES -> "cores";
          case SHARE -> "%";
          case BYTES -> "MiB";
          case PER_SECOND -> "a second";
          case MILLISECONDS -> "ms";
          case NUMBER -> "";
        };
    List<Series> series = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String label = name.substring(name.indexOf('.') + 1);
      String colour = COLOURS.get(i % COLOURS.size());
      Stroke stroke = i < COLOURS.size() ? Stroke.SOLID : Stroke.DASHED;
      Function<ChartPoint, @Nullable Range> range = point -> point.gauges().get(name);
      series.add(series(label, colour, stroke, within(range, it -> it.highest() * scale)));
      if (merged()) {
        series.add(
            series(
                label + ", lowest",
                colour,
                Stroke.FAINT,
                within(range, it -> it.lowest() * scale)));
      }
    }
    return new Lines(
        title,
        (measure + (merged() ? " (highest and lowest)" : "")).strip(),
        Scale.NUMBER,
        72,
        series);
  }

  private static <T> Function<ChartPoint, @Nullable Double> within(
      Function<ChartPoint, @Nullable T> part, ToDoubleFunction<T> figure) {
    return point -> {
      T found = part.apply(point);
      return found == null ? null : figure.applyAsDouble(found);
    };
  }

  private Series series(
      String label, String colour, Stroke stroke, Function<ChartPoint, @Nullable Double> figure) {
    List<@Nullable Double> values = new ArrayList<>();
    for (ChartPoint point : points) {
      Double value = figure.apply(point);
      values.add(
          value == null || !Double.isFinite(value)
              ? null
              : BigDecimal.valueOf(value).round(DIGITS).doubleValue());
    }
    return new Series(label, colour, stroke, values);
  }
}
