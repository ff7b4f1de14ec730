package io.mqlab.report.run;

import io.mqlab.report.CheckView;
import io.mqlab.report.JUnitReport;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.history.HistoryTimeline;
import io.mqlab.report.history.RunTimeline;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The views of a run. */
public record RunView(RunResult result, RunFolder folder) implements ResultView {
  @Override
  public void summarize(Summary out) {
    new RunSummary(result, out).write(folder.report());
  }

  @Override
  public Optional<JUnitReport> junit() {
    return Optional.of(
        new JUnitReport(
            result,
            result.name(),
            result.startedAt(),
            result.phases().endMs(),
            CheckView.all(result)));
  }

  @Override
  public Optional<String> page() {
    SeriesPanels series = SeriesPanels.of(folder);

    Map<String, Chart> charts = timelines(series);
    PercentileCurve.of(folder.readLatencies(), result.operations() == null)
        .ifPresent(curve -> charts.put("percentiles", curve));

    Optional.ofNullable(result.stress())
        .flatMap(stress -> new StressView(stress).latencyByRate())
        .ifPresent(curve -> charts.put("stress", curve));

    RunPage page =
        new RunPage(
            result,
            Objects.toString(folder.path().toAbsolutePath().normalize().getFileName(), "."),
            series.mergeNote(),
            RunTimeline.of(folder, result).orElse(null));
    List<String> assets = page.history() == null ? List.of() : HistoryTimeline.ASSETS;
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()), result.name(), "run.mustache", page, charts, assets));
  }

  private Map<String, Chart> timelines(SeriesPanels series) {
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
}
