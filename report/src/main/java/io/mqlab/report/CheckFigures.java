package io.mqlab.report;

import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.report.page.Pair;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** A check's details in words. All of them are in {@code result.json}. */
public final class CheckFigures {
  private static final String COUNT = "Count";
  private static final int MOST_VALUES = 5;
  private static final int MOST_CASES = 1;
  private static final int LONGEST_VALUE = 200;

  private CheckFigures() {}

  /** A count such as {@code lostCount} and its sample {@code lost} make one figure. */
  public static List<Pair> of(CheckResult check) {
    Map<String, Object> details = check.details();
    List<Pair> figures = new ArrayList<>();
    details.forEach(
        (key, value) -> {
          if (value == null
              || key.equals(CheckResult.ANOMALIES)
              || details.containsKey(key + COUNT)) {
            return;
          }
          String stem = key.replaceFirst(COUNT + "$", "");
          String text =
              value instanceof Long || value instanceof Integer
                  ? Words.count(((Number) value).longValue())
                  : words(value);
          if (!stem.equals(key)
              && details.get(stem) instanceof List<?> sample
              && !sample.isEmpty()) {
            boolean all =
                value instanceof Number count && count.longValue() <= shown(sample).size();
            String some = joined(shown(sample));
            text += all ? " (" + some + ")" : ", such as " + some;
          }
          if (!text.isEmpty()) {
            figures.add(new Pair(name(stem), text));
          }
        });
    return figures;
  }

  private static String name(String key) {
    return key.replaceAll("(?<=[a-z0-9])(?=[A-Z])", " ")
        .toLowerCase(Locale.ROOT)
        .replaceFirst(" (ms|seconds)$", " in $1");
  }

  private static String words(Object value) {
    if (value instanceof List<?> list) {
      int more = list.size() - shown(list).size();
      return joined(shown(list)) + (more > 0 ? " and " + Words.count(more) + " more" : "");
    }
    if (value instanceof Map<?, ?> map) {
      return map.containsKey("event") ? event(map) : pairs(map);
    }
    if (value instanceof Double number) {
      return String.format(Locale.ROOT, "%,.2f", number);
    }
    return value instanceof Boolean yes
        ? (yes ? "yes" : "no")
        : StringUtils.abbreviate(String.valueOf(value), LONGEST_VALUE);
  }

  private static List<?> shown(List<?> list) {
    boolean cases = !list.isEmpty() && list.get(0) instanceof List<?>;
    return list.subList(0, Math.min(list.size(), cases ? MOST_CASES : MOST_VALUES));
  }

  private static String joined(List<?> items) {
    boolean events = !items.isEmpty() && items.get(0) instanceof Map<?, ?>;
    return items.stream()
        .map(CheckFigures::words)
        .collect(Collectors.joining(events ? ", then " : ", "));
  }

  /** "7 acknowledged at offset 3 of partition 0 (line 10)". */
  private static String event(Map<?, ?> event) {
    return (event.containsKey("value") ? event.get("value") + " " : "")
        + event.get("event")
        + (event.containsKey("offset") ? " at offset " + event.get("offset") : "")
        + (event.containsKey("partition") ? " in partition " + event.get("partition") : "")
        + (event.containsKey("line") ? " (line " + event.get("line") + ")" : "");
  }

  private static String pairs(Map<?, ?> map) {
    return map.entrySet().stream()
        .map(
            it ->
                name(String.valueOf(it.getKey()).replaceFirst(COUNT + "$", ""))
                    + (it.getValue() instanceof Map<?, ?> inner
                        ? " (" + pairs(inner) + ")"
                        : " " + words(it.getValue())))
        .collect(Collectors.joining(", "));
  }
}
