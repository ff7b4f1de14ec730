package io.mqlab.report.doctor;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.report.FileView;
import io.mqlab.report.TerminalRows;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the doctor prints. No line is wrapped, so each can be pasted whole. */
public final class DoctorSummary {
  private DoctorSummary() {}

  public static String render(DoctorResult result, RunFolder folder, boolean colour) {
    TerminalRows out = new TerminalRows(colour);
    out.verdict(result.verdict(), result.reason());
    Map<String, Set<String>> runs = new LinkedHashMap<>();
    for (Finding finding : result.findings()) {
      out.row(finding.severity(), finding.rule() + ": " + finding.subject());
      out.row("", finding.evidence());
      Optional.ofNullable(finding.why()).ifPresent(why -> out.row("", why));
      Optional.ofNullable(finding.remedy()).ifPresent(it -> out.row("", "Remedy: " + it));
      String command = finding.command();
      if (command != null && command.startsWith("mqlab verify ")) {
        runs.computeIfAbsent(command, unused -> new LinkedHashSet<>()).add(finding.rule());
      } else if (command != null) {
        out.row("", "  " + command);
      }
      out.gap();
    }
    String label = "Not checked";
    for (DoctorPage.Gap gap : DoctorPage.gaps(result)) {
      out.row(label, gap.rules() + ": " + gap.reason());
      label = "";
    }
    if (!result.clear().isEmpty()) {
      out.row("Clear", String.join(", ", result.clear()));
    }
    List<String> facts = new ArrayList<>();
    result.facts().forEach((name, value) -> facts.add(name + " " + value));
    if (!facts.isEmpty()) {
      out.row("Seen", String.join("; ", facts));
    }
    FileView.summarize(result.settingsFiles(), out);
    result.files().forEach(name -> out.row("File", folder.path() + "/" + name));
    out.row("Report", folder.report().toString());
    runs.forEach(
        (command, rules) -> {
          out.gap();
          out.row("Try it", "To test for " + Words.list(rules) + " on a cluster like yours:");
          out.row("", "  " + command);
        });
    return out.toString();
  }
}
