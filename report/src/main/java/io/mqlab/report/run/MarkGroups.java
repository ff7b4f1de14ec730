package io.mqlab.report.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Keeps the marks of a long run few, by gathering those that would fall on the same pixel. */
final class MarkGroups {
  private static final int PIXELS = 750;

  private MarkGroups() {}

  static long pixelMs(long runMs) {
    return runMs / PIXELS;
  }

  static boolean areMany(List<?> items) {
    return items.size() > PIXELS;
  }

  /**
   * The items in order of time, each alone while they are few. A group never lasts longer than one
   * pixel of the run, so there are at most two for each pixel.
   */
  static <T> List<List<T>> of(
      List<T> items, long runMs, ToLongFunction<T> startMs, ToLongFunction<T> endMs) {
    long pixelMs = areMany(items) ? pixelMs(runMs) : -1;
    List<List<T>> groups = new ArrayList<>();
    List<T> group = new ArrayList<>();
    for (T item : items.stream().sorted(Comparator.comparingLong(startMs)).toList()) {
      if (group.isEmpty()
          || endMs.applyAsLong(item) - startMs.applyAsLong(group.get(0)) > pixelMs) {
        group = new ArrayList<>();
        groups.add(group);
      }
      group.add(item);
    }
    return groups;
  }
}
