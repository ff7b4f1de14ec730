package io.mqlab.report;

import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.util.List;

/** A check, as a page lists it and as a test case of {@code junit.xml}. */
public record CheckView(String name, Verdict verdict, String explanation, List<Pair> figures) {
  private static final int LONGEST_FIGURE = 400;

  public CheckView(String name, Verdict verdict, String explanation) {
    this(name, verdict, explanation, List.of());
  }

  public static List<CheckView> all(RunResult result) {
    return result.checks().entrySet().stream().map(e -> of(e.getKey(), e.getValue())).toList();
  }

  public CheckView explainedAs(String text) {
    return new CheckView(name, verdict, text, figures);
  }

  Tone tone() {
    return Tone.of(verdict);
  }

  private static CheckView of(String name, CheckResult check) {
    return new CheckView(
        name,
        check.verdict(),
        check.explanation(),
        check.details().entrySet().stream()
            .filter(it -> it.getValue() != null && !it.getKey().equals(CheckResult.ANOMALIES))
            .map(entry -> new Pair(entry.getKey(), format(entry.getValue())))
            .toList());
  }

  private static String format(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      return Words.count(((Number) value).longValue());
    }
    String text = value instanceof String string ? string : Json.line(value);
    return text.length() <= LONGEST_FIGURE
        ? text
        : PlainText.line(text.substring(0, LONGEST_FIGURE)) + "... (the rest is in result.json)";
  }
}
