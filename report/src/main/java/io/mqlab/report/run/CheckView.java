package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.PlainText;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One entry of a result's checks. A verdict that is missing or strange is unknown. */
record CheckView(String name, Verdict verdict, String explanation, List<Figure> figures) {
  private static final Set<String> NOT_FIGURES =
      Set.of("verdict", "explanation", CheckResult.ANOMALIES);
  private static final int LONGEST_FIGURE = 400;

  record Figure(String name, String value) {}

  static List<CheckView> all(RunResult result) {
    return result.checks().entrySet().stream().map(e -> of(e.getKey(), e.getValue())).toList();
  }

  private static CheckView of(String name, Map<String, Object> entries) {
    String said = String.valueOf(entries.get("verdict"));
    Object explanation = entries.get("explanation");
    return new CheckView(
        name,
        Arrays.stream(Verdict.values())
            .filter(verdict -> verdict.toString().equals(said))
            .findAny()
            .orElse(Verdict.UNKNOWN),
        explanation == null ? "" : explanation.toString(),
        entries.entrySet().stream()
            .filter(entry -> entry.getValue() != null && !NOT_FIGURES.contains(entry.getKey()))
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
