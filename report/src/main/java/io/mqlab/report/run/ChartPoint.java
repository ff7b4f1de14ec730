package io.mqlab.report.run;

import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Sample;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One point of the charts: one sample, or several merged so that their extremes survive. */
record ChartPoint(
    long startMs,
    long endMs,
    Flow acknowledged,
    Flow received,
    Flow unacknowledged,
    @Nullable Worst publish,
    @Nullable Worst endToEnd,
    Map<String, Range> gauges) {

  record Range(double lowest, double highest) {
    Range and(Range other) {
      return new Range(Math.min(lowest, other.lowest), Math.max(highest, other.highest));
    }
  }

  /** A number of messages, and the rates of the samples that it was added up from. */
  record Flow(long count, Range perSecond) {
    static Flow of(long count, long millis) {
      double rate = count * 1000.0 / Math.max(1, millis);
      return new Flow(count, new Range(rate, rate));
    }

    Flow and(Flow other) {
      return new Flow(count + other.count, perSecond.and(other.perSecond));
    }
  }

  record Worst(double p50Ms, double p99Ms, double maxMs) {
    static @Nullable Worst of(@Nullable Percentiles latencies) {
      return latencies == null || latencies.count() == 0
          ? null
          : new Worst(latencies.p50Ms(), latencies.p99Ms(), latencies.maxMs());
    }

    static @Nullable Worst of(@Nullable Worst a, @Nullable Worst b) {
      if (a == null || b == null) {
        return a == null ? b : a;
      }
      return new Worst(
          Math.max(a.p50Ms, b.p50Ms), Math.max(a.p99Ms, b.p99Ms), Math.max(a.maxMs, b.maxMs));
    }
  }

  static ChartPoint of(Sample sample) {
    long millis = sample.endMs() - sample.startMs();
    Map<String, Range> gauges = new HashMap<>();
    sample.gauges().forEach((name, value) -> gauges.put(name, new Range(value, value)));
    return new ChartPoint(
        sample.startMs(),
        sample.endMs(),
        Flow.of(sample.acknowledged(), millis),
        Flow.of(sample.received(), millis),
        Flow.of(sample.unacknowledged(), millis),
        Worst.of(sample.latency().publish()),
        Worst.of(sample.latency().endToEnd()),
        gauges);
  }

  long millis() {
    return endMs - startMs;
  }

  double meanPerSecond(Flow flow) {
    return Flow.of(flow.count(), millis()).perSecond().lowest();
  }

  ChartPoint and(ChartPoint next) {
    Map<String, Range> both = new HashMap<>(gauges);
    next.gauges.forEach((name, range) -> both.merge(name, range, Range::and));
    return new ChartPoint(
        startMs,
        next.endMs,
        acknowledged.and(next.acknowledged),
        received.and(next.received),
        unacknowledged.and(next.unacknowledged),
        Worst.of(publish, next.publish),
        Worst.of(endToEnd, next.endToEnd),
        both);
  }

  /** As if this had been measured as one sample. */
  ChartPoint withEvenRates() {
    return new ChartPoint(
        startMs,
        endMs,
        Flow.of(acknowledged.count(), millis()),
        Flow.of(received.count(), millis()),
        Flow.of(unacknowledged.count(), millis()),
        publish,
        endToEnd,
        gauges);
  }
}
