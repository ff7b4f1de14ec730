package io.mqlab.engine.record;

import io.mqlab.api.broker.Gauge;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Sample;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.run.SeriesReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Adds the shards' series up, interval by interval, holding only one of each in memory. */
public final class SeriesMerge {
  private final List<SeriesReader> shards = new ArrayList<>();
  private final long intervalMs;
  private final long warmupMs;

  private SeriesMerge(RunPlan plan) {
    this.intervalMs =
        Meter.intervalMs(Optional.ofNullable(plan.durationMs()).map(Duration::ofMillis));
    this.warmupMs = plan.warmupMs();
  }

  /** The leader's folder comes first. */
  public static void write(List<RunFolder> folders, RunPlan plan, Instant start, RunFolder into) {
    SeriesMerge merge = new SeriesMerge(plan);
    try (SampleWriter out = into.writeSamples()) {
      folders.forEach(folder -> merge.shards.add(folder.readSeries()));
      out.begin(start);
      for (OptionalLong next = merge.nextInterval();
          next.isPresent();
          next = merge.nextInterval()) {
        merge.copy(next.getAsLong(), out);
      }
    } finally {
      merge.shards.forEach(SeriesReader::close);
    }
  }

  /** Every shard ends its intervals just after the same moments. This is the last before one. */
  private long intervalOf(Sample sample) {
    long whole = sample.startMs() / intervalMs * intervalMs;
    return sample.startMs() >= warmupMs ? Math.max(whole, warmupMs) : whole;
  }

  private OptionalLong nextInterval() {
    return shards.stream().flatMap(it -> it.peek().stream()).mapToLong(this::intervalOf).min();
  }

  private void copy(long start, SampleWriter out) {
    List<Sample> samples = new ArrayList<>();

    Map<String, Double> gauges = new TreeMap<>();
    IntervalCounts publish = new IntervalCounts();
    IntervalCounts endToEnd = new IntervalCounts();

    for (SeriesReader shard : shards) {
      Map<String, Double> readings = Map.of();
      while (shard.peek().filter(it -> intervalOf(it) == start).isPresent()) {
        Sample sample = shard.peek().orElseThrow();
        samples.add(sample);
        readings = sample.gauges();
        shard.take(publish.latencyMicros(), endToEnd.latencyMicros());
      }
      addReadings(readings, gauges);
    }
    long end = nextInterval().orElse(samples.stream().mapToLong(Sample::endMs).max().orElseThrow());
    Sample sum =
        new Sample(
            start,
            end,
            samples.stream().mapToLong(Sample::acknowledged).sum(),
            samples.stream().mapToLong(Sample::unacknowledged).sum(),
            samples.stream().mapToLong(Sample::refused).sum(),
            samples.stream().mapToLong(Sample::received).sum(),
            new Latencies(publish.percentiles(), endToEnd.percentiles()),
            samples.stream().mapToLong(Sample::writeGapMs).max().orElseThrow(),
            gauges);
    out.append(sum, start < warmupMs, publish.latencyMicros(), endToEnd.latencyMicros());
  }

  /**
   * mqlab's use is the workers' together, a strain is the worst one's, and a broker is seen once.
   */
  private static void addReadings(Map<String, Double> readings, Map<String, Double> total) {
    readings.forEach(
        (name, value) -> {
          if (name.equals(Gauge.CPU.of(Gauge.MQLAB)) || name.equals(Gauge.MEMORY.of(Gauge.MQLAB))) {
            total.merge(name, value, Double::sum);
          } else if (name.endsWith("." + Gauge.MQLAB)
              || name.endsWith("." + Gauge.HERE)
              || name.startsWith(Gauge.THROTTLE.of(""))
              || name.startsWith(Gauge.BLOCKED.of(""))) {
            total.merge(name, value, Math::max);
          } else {
            total.putIfAbsent(name, value);
          }
        });
  }
}
