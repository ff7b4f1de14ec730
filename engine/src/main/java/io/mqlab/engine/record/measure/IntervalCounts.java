package io.mqlab.engine.record.measure;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.result.run.LatencyBuckets;
import io.mqlab.result.run.Percentiles;
import java.util.List;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * Messages that ended well in some interval: how many, how large, how late, and the last's time.
 */
public final class IntervalCounts {
  private static final int SIGNIFICANT_DIGITS = 3;

  private final Histogram latencyMicros = new Histogram(SIGNIFICANT_DIGITS);
  private long messages;
  private long bytes;
  private long lastNanos;

  public void count(int size, long nowNanos) {
    messages++;
    bytes += size;
    lastNanos = nowNanos;
  }

  /** Rounds up, so that no latency is flattered. */
  public void time(long latencyNanos, long times) {
    latencyMicros.recordValueWithCount(microsOf(latencyNanos), times);
  }

  /** As counting and timing each message, but neighbours that share a bucket go in together. */
  void countAndTime(BatchContents batch, long nowNanos) {
    int size = batch.messages();
    messages += size;
    bytes += batch.bodyBytes();
    lastNanos = nowNanos;
    for (int from = 0, to; from < size; from = to) {
      long micros = microsOf(nowNanos - batch.dueNanos(from));
      long earliest = nowNanos - latencyMicros.highestEquivalentValue(micros) * 1000;
      long tooLate = nowNanos - (latencyMicros.lowestEquivalentValue(micros) - 1) * 1000;
      to = from + 1;
      while (to < size && batch.dueNanos(to) >= earliest && batch.dueNanos(to) < tooLate) {
        to++;
      }
      latencyMicros.recordValueWithCount(micros, to - from);
    }
  }

  private static long microsOf(long nanos) {
    return (Math.max(0, nanos) + 999) / 1000;
  }

  public void add(IntervalCounts other) {
    latencyMicros.add(other.latencyMicros);
    add(other.messages, other.bytes, other.lastNanos);
  }

  void add(long moreMessages, long moreBytes, long theirLastNanos) {
    messages += moreMessages;
    bytes += moreBytes;
    lastNanos = Math.max(lastNanos, theirLastNanos);
  }

  public void moveTo(IntervalCounts total) {
    if (messages > 0 || latencyMicros.getTotalCount() > 0) {
      total.add(this);
      latencyMicros.reset();
      messages = 0;
      bytes = 0;
    }
  }

  public long messages() {
    return messages;
  }

  public long bytes() {
    return bytes;
  }

  public long lastNanos() {
    return lastNanos;
  }

  public Histogram latencyMicros() {
    return latencyMicros;
  }

  public @Nullable Percentiles percentiles() {
    if (latencyMicros.getTotalCount() == 0) {
      return null;
    }
    return new Percentiles(
        latencyMicros.getTotalCount(),
        Math.ceil(latencyMicros.getMean()) / 1000,
        millisAt(50),
        millisAt(90),
        millisAt(99),
        millisAt(99.9),
        millisAt(99.99),
        millisAt(100));
  }

  /** A latency that may lie on either side of a bound counts as above it. */
  LatencyBuckets buckets() {
    List<Long> bounds = LatencyBuckets.BOUNDS_MICROS;
    long[] counts = new long[bounds.size() + 1];
    int bucket = 0;
    double sumMicros = 0;
    for (HistogramIterationValue it : latencyMicros.recordedValues()) {
      while (bucket < bounds.size() && it.getValueIteratedTo() > bounds.get(bucket)) {
        bucket++;
      }
      counts[bucket] += it.getCountAtValueIteratedTo();
      sumMicros += (double) it.getValueIteratedTo() * (double) it.getCountAtValueIteratedTo();
    }
    return new LatencyBuckets(LongStream.of(counts).boxed().toList(), sumMicros / 1e6);
  }

  private double millisAt(double percentile) {
    return latencyMicros.getValueAtPercentile(percentile) / 1000.0;
  }
}
