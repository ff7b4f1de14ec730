package io.mqlab.rocketmq.client;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** The waits of producers that send one message at a time, which put a cap on their rate. */
public final class SendWaits {
  private final LongAdder count = new LongAdder();
  private final LongAdder nanos = new LongAdder();

  void add(long waitedNanos) {
    count.increment();
    nanos.add(waitedNanos);
  }

  /** Present if the cap was below the rate, which would otherwise pass for the broker's limit. */
  public Optional<Finding> capBelow(double ratePerSecond, int producers) {
    if (count.sum() == 0) {
      return Optional.empty();
    }
    double meanMs = (double) nanos.sum() / 1e6 / (double) count.sum();
    double cap = producers * 1000 / meanMs;
    if (cap >= ratePerSecond) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            "one-send-at-a-time",
            Finding.Severity.WARNING,
            "producers",
            ("To keep order (producer.ordered=true), a producer waits for each answer before its"
                    + " next send. An answer took %s on average, so %s could send at most %s of the"
                    + " %s asked for.")
                .formatted(
                    Words.latency(meanMs),
                    Words.count(producers, "producer"),
                    Words.rate(cap),
                    Words.rate(ratePerSecond)),
            "Give --producers %s or more, or lower --rate."
                .formatted((long) Math.ceil(ratePerSecond * meanMs / 1000))));
  }
}
