package io.mqlab.report.doctor;

import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.report.FileView;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Tone;
import io.mqlab.report.run.MergedSeries;
import io.mqlab.report.run.RunView;
import io.mqlab.report.run.SeriesPanels;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A diagnosis as {@code report.html}, and what {@code doctor.mustache} reads. */
public record DoctorPage(DoctorResult result, Map<String, Chart> charts) {
  record Shown(Finding finding, Tone tone, int number) {}

  /** The rules that one reason kept from being checked. */
  record Gap(String rules, String reason) {}

  public static String render(RunFolder folder, DoctorResult result) {
    Map<String, Chart> charts = new LinkedHashMap<>();
    if (result.watchedMs() > 0) {
      MergedSeries merged = new MergedSeries();
      folder.forEachSample(merged);
      SeriesPanels series = new SeriesPanels(merged.finish(), merged.samplesPerPoint() > 1);
      List<Chart.Panel> gauges = series.gauges();
      if (!gauges.isEmpty()) {
        charts.put(
            "gauges", new Chart.Timeline(result.watchedMs(), series.edges(), List.of(), gauges));
      }
    }
    DoctorPage view = new DoctorPage(result, charts);
    return Page.render(
        view.verdict() + ": doctor " + result.target() + " - mqlab",
        "doctor.mustache",
        view,
        charts,
        List.of("doctor.css"));
  }

  List<FileView> settingsFiles() {
    return FileView.all(result.settingsFiles());
  }

  static List<Gap> gaps(DoctorResult result) {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    for (NotChecked it : result.notChecked()) {
      byReason.computeIfAbsent(it.reason(), unused -> new ArrayList<>()).add(it.rule());
    }
    return byReason.entrySet().stream()
        .map(it -> new Gap(String.join(", ", it.getValue()), it.getKey()))
        .toList();
  }

  List<Gap> gaps() {
    return gaps(result);
  }

  boolean hasGaps() {
    return !result.notChecked().isEmpty();
  }

  String verdict() {
    return Phrases.verdict(result.verdict());
  }

  Tone tone() {
    return Tone.of(result.verdict());
  }

  String started() {
    return Phrases.moment(result.startedAt())
        + (result.watchedMs() > 0 ? ", watched for " + Words.seconds(result.watchedMs()) : "");
  }

  List<RunView.Pair> facts() {
    return result.facts().entrySet().stream()
        .map(fact -> new RunView.Pair(fact.getKey(), fact.getValue()))
        .toList();
  }

  boolean hasFindings() {
    return !result.findings().isEmpty();
  }

  List<Shown> findings() {
    List<Shown> shown = new ArrayList<>();
    result.findings().forEach(it -> shown.add(new Shown(it, Tone.of(it.severity()), shown.size())));
    return shown;
  }

  String files() {
    return Words.list(result.files());
  }

  String clear() {
    return String.join(", ", result.clear());
  }

  List<HeatMapView> heatMaps() {
    return result.heatMaps().stream().map(HeatMapView::new).toList();
  }
}
