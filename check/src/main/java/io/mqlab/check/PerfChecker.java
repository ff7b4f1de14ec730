package io.mqlab.check;

import io.mqlab.check.format.Values;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The figures behind the latency and rate plots, for each kind of operation. */
final class PerfChecker implements Checker {
  private static final int DESCRIBED_FUNCTIONS = 8;

  private static final class Tally {
    final LongArrayList okNanos = new LongArrayList();
    long failed;
    long indeterminate;
  }

  @Override
  public CheckResult check(History history) {
    Map<String, Tally> tallies = new LinkedHashMap<>();
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int at = 0; at < history.size(); at++) {
      if (!history.isClient(at)) {
        continue;
      }
      long time = history.timeNanos(at);
      if (time == Op.NO_TIME) {
        return CheckResult.unknown("Line " + history.line(at) + " has no time to measure by.");
      }
      first = Math.min(first, time);
      last = Math.max(last, time);
      Tally tally = tallies.computeIfAbsent(history.f(at), f -> new Tally());
      if (history.isInvocation(at)) {
        tally.failed += history.outcome(at) == Op.Type.FAIL ? 1 : 0;
        tally.indeterminate += history.outcome(at) == Op.Type.INFO ? 1 : 0;
      } else if (time < history.timeNanos(history.partner(at))) {
        return CheckResult.unknown("Line " + history.line(at) + " ends before it begins.");
      } else if (history.type(at) == Op.Type.OK) {
        tally.okNanos.add(time - history.timeNanos(history.partner(at)));
      }
    }
    return last <= first
        ? CheckResult.unknown("No time passes in this history, so there is nothing to measure.")
        : summarise(tallies, (last - first) / 1e9);
  }

  private static CheckResult summarise(Map<String, Tally> tallies, double seconds) {
    ResultBuilder builder = new ResultBuilder();
    builder.note(String.format(Locale.ROOT, "the operations span %.3f s", seconds));
    Map<String, Object> byFunction = new LinkedHashMap<>();
    tallies.forEach(
        (f, tally) -> {
          long[] nanos = tally.okNanos.toLongArray();
          Arrays.sort(nanos);
          Map<String, Object> figures = new LinkedHashMap<>();
          figures.put("okCount", (long) nanos.length);
          figures.put("failedCount", tally.failed);
          figures.put("indeterminateCount", tally.indeterminate);
          figures.put("okPerSecond", nanos.length / seconds);
          String latency = "";
          if (nanos.length > 0) {
            figures.put("p50Ms", millis(nanos, 50));
            figures.put("p95Ms", millis(nanos, 95));
            figures.put("p99Ms", millis(nanos, 99));
            figures.put("maxMs", millis(nanos, 100));
            latency =
                String.format(
                    Locale.ROOT,
                    " (p50 %.3f ms, p99 %.3f ms)",
                    millis(nanos, 50),
                    millis(nanos, 99));
          }
          byFunction.put(f, figures);
          if (byFunction.size() <= DESCRIBED_FUNCTIONS) {
            builder.note(
                String.format(
                    Locale.ROOT,
                    "for %s, %,d succeeded%s, %,d failed and %,d ended unknown",
                    Values.briefName(f),
                    nanos.length,
                    latency,
                    tally.failed,
                    tally.indeterminate));
          }
        });
    if (tallies.values().stream().allMatch(tally -> tally.okNanos.isEmpty())) {
      builder.doubt("no operation succeeded, so there is no latency or rate");
    }
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("durationSeconds", seconds);
    details.put("operations", byFunction);
    return builder.result(details);
  }

  /** The nearest-rank percentile. */
  private static double millis(long[] sortedNanos, int percent) {
    return sortedNanos[(int) (((long) sortedNanos.length * percent + 99) / 100) - 1] / 1e6;
  }
}
