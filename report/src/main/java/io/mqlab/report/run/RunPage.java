package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.history.HistoryTimeline;
import io.mqlab.report.history.RunTimeline;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Page;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A run as {@code report.html}: one file that needs no network. */
public final class RunPage {
  private RunPage() {}

  public static String render(RunFolder folder) {
    RunResult result = folder.readResult();
    MergedSeries series = new MergedSeries();
    folder.forEachSample(series);
    List<ChartPoint> points = series.finish();
    boolean merged = series.samplesPerPoint() > 1;

    Map<String, Chart> charts = timelines(result, new SeriesPanels(points, merged));
    PercentileCurve.of(folder.readLatencies(), result.operations() == null)
        .ifPresent(curve -> charts.put("percentiles", curve));

    Optional.ofNullable(result.stress())
        .flatMap(stress -> new StressView(stress).latencyByRate())
        .ifPresent(curve -> charts.put("stress", curve));

    RunView view =
        new RunView(
            result,
            Objects.toString(folder.path().toAbsolutePath().normalize().getFileName(), "."),
            charts,
            merged ? mergeNote(series.samplesPerPoint(), points.get(0)) : "",
            RunTimeline.of(folder, result).orElse(null));
    return Page.render(
        view.verdict() + ": " + result.name() + " - mqlab",
        "run.mustache",
        view,
        charts,
        view.history() == null ? List.of() : HistoryTimeline.ASSETS);
  }

  private static Map<String, Chart> timelines(RunResult result, SeriesPanels series) {
    Map<String, Chart> charts = new LinkedHashMap<>();
    List<Long> edges = series.edges();
    long endMs =
        Math.max(result.phases().endMs(), edges.isEmpty() ? 0 : edges.get(edges.size() - 1));
    if (endMs == 0) {
      return charts;
    }
    RunLanes lanes = new RunLanes(result);
    Chart.Lanes events = lanes.events();
    List<Chart.Band> bands = RunLanes.bands(events);
    List<Chart.Panel> panels = new ArrayList<>(List.of(events));
    panels.addAll(series.throughputAndLatency(result));
    if (!result.nodes().isEmpty()) {
      panels.add(lanes.nodes());
    }
    charts.put("timeline", new Chart.Timeline(endMs, edges, bands, panels));
    List<Chart.Panel> gauges = series.gauges();
    if (!gauges.isEmpty()) {
      charts.put("gauges", new Chart.Timeline(endMs, edges, bands, gauges));
    }
    return charts;
  }

  private static String mergeNote(long samplesPerPoint, ChartPoint point) {
    return "Each point merges "
        + Words.count(samplesPerPoint, "sample")
        + " ("
        + Words.seconds(point.millis())
        + "), and keeps their worst latency, and their lowest rate beside the mean.";
  }
}
