package io.mqlab.report.page;

import java.util.List;
import java.util.Map;

/** A name and its value, for a template. */
public record Pair(String name, String value) {
  /** The model of the partial {@code page/group}. */
  public record Group(String title, List<Pair> pairs) {
    public int size() {
      return pairs.size();
    }
  }

  public static List<Pair> all(Map<String, String> values) {
    return values.entrySet().stream().map(it -> new Pair(it.getKey(), it.getValue())).toList();
  }
}
