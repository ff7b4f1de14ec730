package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.PlainText;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.util.List;

/** One entry of a result's checks. */
record CheckView(String name, Verdict verdict, String explanation, List<Figure> figures) {
  private static final int LONGEST_FIGURE = 400;

  record Figure(String name, String value) {}

  static List<CheckView> all(RunResult result) {
    return result.checks().entrySet().stream().map(e -> of(e.getKey(), e.getValue())).toList();
  }

  private static CheckView of(String name, CheckResult check) {
    return new CheckView(
        name,
        check.verdict(),
        check.explanation(),
        check.details().entrySet().stream()
            .filter(
                entry -> entry.getValue() != null && !entry.getKey().equals(CheckResult.ANOMALIES))
            .map(entry -> new Figure(entry.getKey(), format(entry.getValue())))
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
