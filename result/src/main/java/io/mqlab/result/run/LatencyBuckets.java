package io.mqlab.result.run;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Latencies in a few fixed buckets, which add up over any span as percentiles do not.
 *
 * @param counts up to each bound and above the one before, and then beyond the last
 */
public record LatencyBuckets(List<Long> counts, double sumSeconds) {
  /** From 0.1 ms to 500 s. */
  public static final List<Long> BOUNDS_MICROS =
      LongStream.iterate(100, it -> it <= 100_000_000, it -> it * 10)
          .flatMap(it -> LongStream.of(it, 2 * it, 5 * it))
          .boxed()
          .toList();

  public static final LatencyBuckets NONE =
      new LatencyBuckets(Collections.nCopies(BOUNDS_MICROS.size() + 1, 0L), 0);

  public LatencyBuckets plus(LatencyBuckets other) {
    return new LatencyBuckets(
        IntStream.range(0, counts.size())
            .mapToObj(at -> counts.get(at) + other.counts.get(at))
            .toList(),
        sumSeconds + other.sumSeconds);
  }
}
