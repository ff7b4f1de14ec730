package io.mqlab.engine.record.measure;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Gauge;
import io.mqlab.store.run.LatencyTag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A shard's measurements, but for its histograms, which are in its interval log.
 *
 * @param readings the gauges' means from the end of the warm-up on
 * @param readingsUnderLoad the same, up to the end of the load
 * @param cores of the shard's machine
 * @param early deliveries that seemed to come before their message was due
 */
public record SavedMeasurements(
    Interval warmup,
    Interval measured,
    long warmupEndMs,
    Map<String, Double> readings,
    @Nullable Map<String, Double> readingsUnderLoad,
    int cores,
    List<SendMeter.ErrorCount> errors,
    ReceiveMeter.Early early) {

  /** A {@link MeasuredInterval}, as it is saved. */
  public record Interval(Count sent, Count received, long unacknowledged) {
    static Interval of(MeasuredInterval interval) {
      return new Interval(
          Count.of(interval.sent), Count.of(interval.received), interval.unacknowledged);
    }

    void addTo(MeasuredInterval total, @Nullable Histogram publish, @Nullable Histogram endToEnd) {
      sent.addTo(total.sent, publish);
      received.addTo(total.received, endToEnd);
      total.unacknowledged += unacknowledged;
    }
  }

  /** An {@link IntervalCounts}, with the number of its latencies. */
  public record Count(long messages, long bytes, long lastNanos, long latencies) {
    static Count of(IntervalCounts counts) {
      return new Count(
          counts.messages(),
          counts.bytes(),
          counts.lastNanos(),
          counts.latencyMicros().getTotalCount());
    }

    void addTo(IntervalCounts total, @Nullable Histogram logged) {
      if (latencies != (logged == null ? 0 : logged.getTotalCount())) {
        throw new BadInputException("its interval log does not hold all of its latencies.");
      }
      total.add(messages, bytes, lastNanos);
      if (logged != null) {
        total.latencyMicros().add(logged);
      }
    }
  }

  public long acknowledged() {
    return warmup.sent.messages + measured.sent.messages;
  }

  public long received() {
    return warmup.received.messages + measured.received.messages;
  }

  /** What the shard's own process used. */
  public double cpuCores() {
    return readings.getOrDefault(Gauge.CPU.of(Gauge.MQLAB), 0.0);
  }

  /** Adds shards' measurements up, bucket by bucket. */
  public static final class Sum {
    private final MeasuredInterval warmup = new MeasuredInterval();
    private final MeasuredInterval measured = new MeasuredInterval();
    private final List<SavedMeasurements> shards = new ArrayList<>();
    private double cpuMs;
    private long endMs;

    public void add(SavedMeasurements shard, long itsEndMs, Map<LatencyTag, Histogram> log) {
      shard.warmup.addTo(
          warmup, log.get(LatencyTag.WARMUP_PUBLISH), log.get(LatencyTag.WARMUP_END_TO_END));
      shard.measured.addTo(measured, log.get(LatencyTag.PUBLISH), log.get(LatencyTag.END_TO_END));
      shards.add(shard);
      cpuMs += shard.cpuCores() * (double) (itsEndMs - shard.warmupEndMs);
      endMs = Math.max(endMs, itsEndMs);
    }

    /**
     * The total, with the brokers' gauges as the first shard saw them.
     *
     * @param repeats deliveries that a shard took for the first, and were not
     * @param whole whether every shard was added. The brokers served them all, so their cost cannot
     *     be set against the messages of some
     */
    public Measurements finish(long repeats, boolean whole) {
      IntervalCounts received = measured.received;
      long surplus = Math.min(repeats, received.messages());
      if (surplus > 0) {
        received.add(-surplus, -surplus * (received.bytes() / received.messages()), 0);
      }
      // The earliest, so that the measured time holds every message that is counted in it.
      long warmupEndMs = shards.stream().mapToLong(it -> it.warmupEndMs).min().orElseThrow();
      Map<String, Double> readings = new HashMap<>(whole ? shards.get(0).readings : Map.of());
      if (cpuMs > 0) {
        readings.put(Gauge.CPU.of(Gauge.MQLAB), cpuMs / (double) Math.max(1, endMs - warmupEndMs));
      }
      return new Measurements(
          warmup,
          measured,
          warmupEndMs,
          readings,
          SendMeter.ErrorCount.sum(shards.stream().flatMap(it -> it.errors.stream())));
    }
  }
}
