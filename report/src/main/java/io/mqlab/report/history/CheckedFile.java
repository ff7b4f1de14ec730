package io.mqlab.report.history;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checkers;
import io.mqlab.check.Verdict;
import io.mqlab.check.format.Values;
import io.mqlab.report.TerminalText;
import io.mqlab.report.page.Heading;
import io.mqlab.store.run.Json;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the checkers said about one file.
 *
 * @param notes what a reader should know about the file itself
 */
public record CheckedFile(String file, Map<String, CheckResult> checks, List<String> notes) {
  /** A file on which no checker could run has no verdict but "unknown". */
  public Verdict verdict() {
    return checks.isEmpty() ? Verdict.UNKNOWN : Checkers.verdictOf(checks);
  }

  /** The positions that show the worst verdict. */
  List<Integer> witness() {
    return checks.values().stream()
        .filter(result -> !result.witness().isEmpty())
        .max(Comparator.comparing(CheckResult::verdict))
        .map(CheckResult::witness)
        .orElse(List.of());
  }

  /** One line of JSON. */
  public String toJson(@Nullable Path report) {
    record Line(
        String file,
        Verdict verdict,
        Map<String, CheckResult> checks,
        @Nullable List<String> notes,
        @Nullable String report) {}
    return Json.line(
        new Line(
            file,
            verdict(),
            checks,
            notes.isEmpty() ? null : notes,
            report == null ? null : report.toString()));
  }

  /** For a terminal, with no line end after the last line. */
  public String toText(@Nullable Path report, boolean colour) {
    StringBuilder out =
        new StringBuilder(new TerminalText(colour, Integer.MAX_VALUE).word(Heading.of(verdict())));
    out.append(": ").append(Values.printable(file));
    checks.forEach(
        (name, result) -> {
          out.append("\n  ").append(name);
          if (checks.size() > 1) {
            out.append(" (").append(result.verdict()).append(')');
          }
          out.append(": ").append(Values.printable(result.explanation()));
        });
    notes.forEach(note -> out.append("\n  Note: ").append(Values.printable(note)));
    if (report != null) {
      out.append("\n  Timeline: ").append(Values.printable(report.toString()));
    }
    return out.toString();
  }
}
