package io.mqlab.report.doctor;

import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.CheckView;
import io.mqlab.report.FileView;
import io.mqlab.report.JUnitReport;
import io.mqlab.report.Phrases;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Tone;
import io.mqlab.report.run.SeriesPanels;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The views of a diagnosis. {@code doctor.mustache} reads the other methods. */
public record DoctorView(DoctorResult result, RunFolder folder) implements ResultView {
  record Shown(Finding finding, Tone tone, int number) {}

  /** The rules that one reason kept from being checked. */
  record Gap(String rules, String reason) {}

  @Override
  public void summarize(Summary out) {
    out.opening(heading(), result.reason());
    Map<String, Set<String>> runs = new LinkedHashMap<>();
    for (Finding finding : result.findings()) {
      describe(finding, "", out);
      String command = finding.command();
      if (command != null && command.startsWith("mqlab verify ")) {
        runs.computeIfAbsent(command, unused -> new LinkedHashSet<>()).add(finding.rule());
      } else if (command != null) {
        out.command(command);
      }
      out.gap();
    }
    out.rows("Not checked", gaps().stream().map(gap -> gap.rules() + ": " + gap.reason()).toList());
    if (!result.clear().isEmpty()) {
      out.row("Clear", clear());
    }
    List<String> facts = new ArrayList<>();
    result.facts().forEach((name, value) -> facts.add(name + " " + value));
    if (!facts.isEmpty()) {
      out.row("Seen", String.join("; ", facts));
    }
    FileView.summarize(result.settingsFiles(), out);
    result.files().forEach(name -> out.path("File", folder.path() + "/" + name));
    out.path("Report", folder.report());
    runs.forEach(
        (command, rules) -> {
          out.gap();
          out.row("Try it", "To test for " + Words.list(rules) + " on a cluster like yours:");
          out.command(command);
        });
  }

  /** All of a finding but its command. */
  static void describe(Finding finding, String lead, Summary out) {
    out.row(finding.severity(), lead + finding.rule() + ": " + finding.subject());
    out.row("", finding.evidence());
    Optional.ofNullable(finding.cause()).ifPresent(it -> out.row("", "Cause: see " + it + "."));
    Optional.ofNullable(finding.why()).ifPresent(why -> out.row("", why));
    Optional.ofNullable(finding.remedy()).ifPresent(it -> out.row("", "Remedy: " + it));
  }

  /** A pass says only that nothing reaches --fail-on, which is no all-clear. */
  private Heading heading() {
    return result.findings().stream()
        .map(Finding::severity)
        .filter(it -> result.verdict() == Verdict.PASS && it != Finding.Severity.INFO)
        .max(Comparator.naturalOrder())
        .map(worst -> new Heading(worst.name(), Tone.of(worst)))
        .orElse(Heading.of(result.verdict()));
  }

  /** A case for each finding and each clear rule. What was not checked must not show as green. */
  @Override
  public Optional<JUnitReport> junit() {
    List<CheckView> cases = new ArrayList<>();
    result.clear().forEach(rule -> cases.add(new CheckView(rule, Verdict.PASS, "")));
    Finding.Severity failOn = result.failOn();
    for (Finding it : result.findings()) {
      boolean fails = failOn != null && it.severity().compareTo(failOn) >= 0;
      cases.add(
          new CheckView(
              it.rule() + ": " + it.subject(),
              fails ? Verdict.FAIL : Verdict.PASS,
              it.severity() + ": " + it.evidence()));
    }
    return Optional.of(
        new JUnitReport(result, result.mode(), result.startedAt(), result.watchedMs(), cases));
  }

  @Override
  public Optional<String> page() {
    Map<String, Chart> charts = new LinkedHashMap<>();
    if (result.watchedMs() > 0) {
      SeriesPanels series = SeriesPanels.of(folder);
      List<Chart.Panel> gauges = series.gauges();
      if (!gauges.isEmpty()) {
        charts.put(
            "gauges", new Chart.Timeline(result.watchedMs(), series.edges(), List.of(), gauges));
      }
    }
    String subject = "doctor " + result.target();
    return Optional.of(
        Page.render(
            heading(),
            subject,
            "doctor.mustache",
            this,
            charts,
            List.of("doctor.css", "doctor.js")));
  }

  List<FileView> settingsFiles() {
    return FileView.all(result.settingsFiles());
  }

  List<Gap> gaps() {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    for (NotChecked it : result.notChecked()) {
      byReason.computeIfAbsent(it.reason(), unused -> new ArrayList<>()).add(it.rule());
    }
    return byReason.entrySet().stream()
        .map(it -> new Gap(String.join(", ", it.getValue()), it.getKey()))
        .toList();
  }

  boolean hasGaps() {
    return !result.notChecked().isEmpty();
  }

  String started() {
    return Phrases.moment(result.startedAt())
        + (result.watchedMs() > 0 ? ", watched for " + Words.seconds(result.watchedMs()) : "");
  }

  List<Pair> facts() {
    return Pair.all(result.facts());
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
