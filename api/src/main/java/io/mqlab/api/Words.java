package io.mqlab.api;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The one way that figures are put into sentences, in every locale. */
public final class Words {
  private Words() {}

  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** "1 message", "2,000 messages". */
  public static String count(long value, String noun) {
    return count(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** A moment or a length on the run's clock: "12.3 s". */
  public static String seconds(long millis) {
    return String.format(Locale.ROOT, "%,.1f s", millis / 1000.0);
  }

  /** A latency, with about three significant digits. */
  public static String latency(double millis) {
    if (millis >= 1000) {
      return String.format(Locale.ROOT, "%,.2f s", millis / 1000);
    }
    return String.format(
        Locale.ROOT, millis >= 100 ? "%.0f ms" : millis >= 10 ? "%.1f ms" : "%.2f ms", millis);
  }

  public static String rate(double perSecond) {
    return String.format(Locale.ROOT, perSecond >= 100 ? "%,.0f/s" : "%.1f/s", perSecond);
  }

  public static String bytes(long bytes) {
    return bytes((double) bytes);
  }

  public static String bytes(double bytes) {
    List<String> units = List.of("B", "KiB", "MiB", "GiB", "TiB");
    int unit = 0;
    while (bytes >= 1024 && unit < units.size() - 1) {
      bytes /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%,.0f %s" : "%,.1f %s", bytes, units.get(unit));
  }

  /** "a", "a and b", "a, b and c". */
  public static String list(Collection<String> items) {
    List<String> all = List.copyOf(items);
    int last = all.size() - 1;
    return last < 1
        ? String.join("", all)
        : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
  }

  /** As {@link #list}, but of a long one only the start: "a, b, c, d, e and 12 more". */
  public static String some(Collection<String> items) {
    int most = 5;
    return items.size() <= most + 1
        ? list(items)
        : String.join(", ", items.stream().limit(most).toList())
            + " and "
            + count(items.size() - most)
            + " more";
  }

  /** A share from 0 to 1: "85%". */
  public static String percent(double share) {
    return Math.round(share * 100) + "%";
  }

  /** A length of time that may be far below a second, where "0.0 s" would flatter. */
  public static String length(long millis) {
    return millis < 1000 ? millis + " ms" : seconds(millis);
  }

  /** A time of minutes or more, as on a clock: 1:05:09 or 12:00. */
  public static String clock(long millis) {
    Duration time = Duration.ofMillis(millis);
    return time.toHours() > 0
        ? String.format(
            Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart())
        : String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart());
  }
}
