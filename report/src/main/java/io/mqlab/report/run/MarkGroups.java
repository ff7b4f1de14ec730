package io.mqlab.report.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Keeps the marks of a long run few, by gathering those that would fall on the same pixel. */
final class MarkGroups {
  private static final int SLOTS = 750;

  private MarkGroups() {}

  static long slotMs(long runMs) {
    return runMs / SLOTS;
  }

  static boolean areMany(List<?> items) {
    return items.size() > SLOTS;
  }

  /**
   * The items in order of time, each alone while they are few. A crowd never lasts longer than one
   * slot of the run, so there are at most two for each slot.
   */
  static <T> List<List<T>> of(
      List<T> items, long runMs, ToLongFunction<T> startMs, ToLongFunction<T> endMs) {
    long slotMs = areMany(items) ? slotMs(runMs) : -1;
    List<List<T>> crowds = new ArrayList<>();
    List<T> crowd = new ArrayList<>();
    for (T item : items.stream().sorted(Comparator.comparingLong(startMs)).toList()) {
      if (crowd.isEmpty() || endMs.applyAsLong(item) - startMs.applyAsLong(crowd.get(0)) > slotMs) {
        crowd = new ArrayList<>();
        crowds.add(crowd);
      }
      crowd.add(item);
    }
    return crowds;
  }
}
