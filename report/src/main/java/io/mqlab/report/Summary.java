package io.mqlab.report;

import io.mqlab.api.broker.Finding;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Tone;
import io.mqlab.result.Result;
import java.util.ArrayList;
import java.util.List;

/** A result in brief, for {@link TerminalText} or {@link MarkdownText} to lay out. */
public final class Summary {
  sealed interface Part {}

  record Opening(Heading heading, String reason) implements Part {}

  /** With an empty label, it goes on from the row before. */
  record Row(String label, Tone tone, Kind kind, String text) implements Part {}

  record Line(String text) implements Part {}

  record Figures(Table table) implements Part {}

  record Gap() implements Part {}

  /** What a row's text is. */
  enum Kind {
    PROSE,
    COMMAND,
    /** Its spaces line it up with its neighbours. */
    ALIGNED,
    /** It means something only on this machine. */
    PATH
  }

  final List<Part> parts = new ArrayList<>();

  public void verdict(Result result) {
    opening(Heading.of(result.verdict()), result.reason());
  }

  public void opening(Heading heading, String reason) {
    parts.add(new Opening(heading, reason));
  }

  public void row(Finding.Severity severity, String text) {
    parts.add(
        switch (severity) {
          case CRITICAL -> new Row("Critical", Tone.BAD, Kind.PROSE, text);
          case WARNING -> new Row("Warning", Tone.DOUBTFUL, Kind.PROSE, text);
          case INFO -> new Row("Note", Tone.PLAIN, Kind.PROSE, text);
        });
  }

  public void row(String label, String text) {
    parts.add(new Row(label, Tone.PLAIN, Kind.PROSE, text));
  }

  /** Only the first bears the label. */
  public void rows(String label, List<String> texts) {
    for (int at = 0; at < texts.size(); at++) {
      row(at == 0 ? label : "", texts.get(at));
    }
  }

  /** The evidence, with any remedy beneath it. */
  public void finding(Finding finding) {
    boolean note = finding.severity() == Finding.Severity.INFO;
    row(finding.severity(), (note ? "" : finding.subject() + ": ") + finding.evidence());
    if (finding.remedy() != null) {
      row("", "Remedy: " + finding.remedy());
    }
  }

  public void aligned(String label, String text) {
    parts.add(new Row(label, Tone.PLAIN, Kind.ALIGNED, text));
  }

  public void command(String text) {
    parts.add(new Row("", Tone.PLAIN, Kind.COMMAND, text));
  }

  public void path(String label, Object path) {
    parts.add(new Row(label, Tone.PLAIN, Kind.PATH, path.toString()));
  }

  public void line(String text) {
    parts.add(new Line(text));
  }

  public void table(Table table) {
    parts.add(new Figures(table));
  }

  public void gap() {
    parts.add(new Gap());
  }
}
