package io.mqlab.report.history;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.format.Values;
import io.mqlab.report.page.Chart;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Latency and rate over time for each kind of operation, with the faults shaded. */
final class PerfPlots {
  static final int MOST_FUNCTIONS = 8;

  private static final long NANOS_PER_MS = 1_000_000;
  private static final int MOST_INTERVALS = 240;

  /** Times that begin later than this come from a clock, not from the start of the run. */
  private static final long LATEST_START_NANOS = 24 * 3_600_000 * NANOS_PER_MS;

  private final History history;
  private final long origin;
  private final long intervalMs;
  private final int intervals;

  private PerfPlots(History history, long first, long last) {
    this.history = history;
    origin = first > LATEST_START_NANOS ? first : 0;
    long spanMs = (last - origin) / NANOS_PER_MS + 1;
    // A percentile of a handful of operations is noise, so short histories get few intervals.
    long wanted = Math.max(10, Math.min(MOST_INTERVALS, history.size() / 40));
    intervalMs = (spanMs + wanted - 1) / wanted;
    intervals = (int) ((spanMs + intervalMs - 1) / intervalMs);
  }

  /** Empty unless every operation of a client has a time. */
  static Optional<Chart> of(History history) {
    var times =
        IntStream.range(0, history.size())
            .filter(history::isClient)
            .mapToLong(history::timeNanos)
            .summaryStatistics();
    return times.getCount() == 0 || times.getMin() < 0
        ? Optional.empty()
        : Optional.of(new PerfPlots(history, times.getMin(), times.getMax()).chart());
  }

  private Chart chart() {
    List<Chart.Panel> panels = new ArrayList<>();
    List<Chart.Span> faults =
        FaultSpans.of(history).stream()
            .filter(
                span -> history.timeNanos(span.from()) >= 0 && history.timeNanos(span.to()) >= 0)
            .map(s -> new Chart.Span(ms(s.from()), ms(s.to()), Chart.Style.FAULT, s.label(), ""))
            .toList();
    if (!faults.isEmpty()) {
      panels.add(new Chart.Lanes("", "", List.of(), List.of(new Chart.Lane("Faults", faults))));
    }
    for (String f : history.clientFunctions().stream().limit(MOST_FUNCTIONS).toList()) {
      if (invocationsOf(f) == 1) {
        continue;
      }
      panels.add(latency(f));
      panels.add(rate(f));
    }
    return new Chart.Timeline(
        intervals * intervalMs,
        LongStream.rangeClosed(0, intervals).map(i -> i * intervalMs).boxed().toList(),
        faults.stream().map(s -> new Chart.Band(s.startMs(), s.endMs(), s.style())).toList(),
        panels);
  }

  /** What happens once, such as a final drain, has no course to plot. */
  private long invocationsOf(String f) {
    return IntStream.range(0, history.size())
        .filter(at -> history.isInvocation(at) && history.f(at).equals(f))
        .count();
  }

  /** An operation counts when it began, so the slow ones stand under the fault that slowed them. */
  private Chart.Lines latency(String f) {
    LongArrayList[] nanos = new LongArrayList[intervals];
    Arrays.setAll(nanos, i -> new LongArrayList());
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at)
          && history.f(at).equals(f)
          && history.outcome(at) == Op.Type.OK) {
        nanos[interval(at)].add(history.timeNanos(history.partner(at)) - history.timeNanos(at));
      }
    }
    Arrays.stream(nanos).forEach(list -> Arrays.sort(list.elements(), 0, list.size()));
    return new Chart.Lines(
        "Latency of " + Values.briefName(f),
        "of those that succeeded, by when they began",
        Chart.Scale.LATENCY,
        130,
        List.of(
            new Chart.Series("p50", "blue", Chart.Stroke.SOLID, percentiles(nanos, 50)),
            new Chart.Series("p99", "orange", Chart.Stroke.SOLID, percentiles(nanos, 99)),
            new Chart.Series("max", "orange", Chart.Stroke.FAINT, percentiles(nanos, 100))));
  }

  private static List<@Nullable Double> percentiles(LongArrayList[] sorted, int percent) {
    List<@Nullable Double> values = new ArrayList<>();
    for (LongArrayList nanos : sorted) {
      int rank = (int) (((long) nanos.size() * percent + 99) / 100);
      // The axis is logarithmic, and begins at a microsecond.
      values.add(rank == 0 ? null : Math.max(0.001, nanos.getLong(rank - 1) / 1e6));
    }
    return values;
  }

  private Chart.Lines rate(String f) {
    return new Chart.Lines(
        "Rate of " + Values.briefName(f),
        "completions a second",
        Chart.Scale.RATE,
        100,
        List.of(
            new Chart.Series("succeeded", "blue", Chart.Stroke.SOLID, rates(f, Op.Type.OK)),
            new Chart.Series("failed", "pink", Chart.Stroke.DASHED, rates(f, Op.Type.FAIL)),
            new Chart.Series("unknown", "orange", Chart.Stroke.FILLED, rates(f, Op.Type.INFO))));
  }

  private List<@Nullable Double> rates(String f, Op.Type type) {
    long[] counts = new long[intervals];
    for (int at = 0; at < history.size(); at++) {
      if (history.type(at) == type && history.isClient(at) && history.f(at).equals(f)) {
        counts[interval(at)]++;
      }
    }
    List<@Nullable Double> values = new ArrayList<>();
    Arrays.stream(counts).forEach(count -> values.add(count * 1000.0 / intervalMs));
    return values;
  }

  private int interval(int at) {
    return (int) (ms(at) / intervalMs);
  }

  private long ms(int at) {
    return (history.timeNanos(at) - origin) / NANOS_PER_MS;
  }
}
