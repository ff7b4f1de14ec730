package io.mqlab.report.metrics;

import io.mqlab.check.Verdict;
import io.mqlab.result.run.LatencyBuckets;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.Sample;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A run's figures as it goes on. Over a series, the counters add up. */
public final class RunMetrics implements Metrics, Progress.Listener {
  private final GaugeMetrics gauges = new GaugeMetrics();
  private final Map<Verdict, Long> verdicts = new EnumMap<>(Verdict.class);
  private LatencyBuckets publish = LatencyBuckets.NONE;
  private LatencyBuckets endToEnd = LatencyBuckets.NONE;
  private long acknowledged;
  private long unacknowledged;
  private long received;
  private long lost;
  private long silentMs;

  @Override
  public synchronized void on(Progress progress) {
    if (progress instanceof Progress.Tick tick) {
      Sample sample = tick.sample();
      acknowledged += sample.acknowledged();
      unacknowledged += sample.unacknowledged();
      received += sample.received();
      publish = publish.plus(tick.publish());
      endToEnd = endToEnd.plus(tick.endToEnd());
      gauges.set(sample.gauges());
      boolean silent = sample.acknowledged() == 0 && tick.offersLoad();
      silentMs = silent ? silentMs + sample.endMs() - sample.startMs() : 0;
    }
  }

  public synchronized void ended(RunResult run) {
    verdicts.merge(run.verdict(), 1L, Long::sum);
    lost += Objects.requireNonNullElse(run.messages().lost(), 0L);
    gauges.set(Map.of());
  }

  @Override
  public synchronized List<MetricSnapshot> snapshots() {
    Map<Labels, Long> runs = new HashMap<>();
    for (Verdict it : Verdict.values()) {
      runs.put(Labels.of("verdict", it.toString()), verdicts.getOrDefault(it, 0L));
    }
    List<MetricSnapshot> all = gauges.snapshots();
    all.add(Snapshots.counter("acknowledged", "Sends that were acknowledged", acknowledged));
    all.add(
        Snapshots.counter("unacknowledged", "Sends that failed or are in doubt", unacknowledged));
    all.add(Snapshots.counter("received", "First deliveries, over all groups", received));
    // Only a run's end tells of loss, and a 0 before then would be a claim.
    if (!verdicts.isEmpty()) {
      all.add(Snapshots.counter("runs", "Runs of a series that have ended", runs));
      all.add(Snapshots.counter("lost", "Messages that those runs showed to be lost", lost));
    }
    all.add(
        Snapshots.gauge(
            "silent_seconds",
            "For how long the load has had no acknowledgement",
            (double) silentMs / 1000));
    all.add(
        HistogramSnapshot.builder()
            .name(Snapshots.PREFIX + "latency_seconds")
            .help("From a message's scheduled time to its acknowledgement, or its first delivery")
            .dataPoint(histogram("publish", publish))
            .dataPoint(histogram("end-to-end", endToEnd))
            .build());
    return all;
  }

  private static HistogramDataPointSnapshot histogram(String stage, LatencyBuckets buckets) {
    List<Double> bounds =
        Stream.concat(
                LatencyBuckets.BOUNDS_MICROS.stream().map(it -> (double) it / 1e6),
                Stream.of(Double.POSITIVE_INFINITY))
            .toList();
    return HistogramDataPointSnapshot.builder()
        .labels(Labels.of("stage", stage))
        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, buckets.counts()))
        .sum(buckets.sumSeconds())
        .build();
  }
}
