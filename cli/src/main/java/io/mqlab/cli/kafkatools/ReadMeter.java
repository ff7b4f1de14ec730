package io.mqlab.cli.kafkatools;

import io.mqlab.engine.record.measure.IntervalCounts;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures one consumer of messages that have no envelope, by the timestamps that they carry. */
final class ReadMeter {
  /** How much has been read so far. */
  record Amount(long messages, long bytes) {}

  /**
   * How old messages were when they were read.
   *
   * @param ahead how many were stamped later than they were read, and so have no age
   * @param unstamped how many had no timestamp
   */
  record Ages(IntervalCounts known, long ahead, long unstamped) {}

  private final IntervalCounts ages = new IntervalCounts();
  private long messages;
  private long bytes;
  private long ahead;
  private long unstamped;

  /** Counts messages that share a timestamp, which is negative if they have none. */
  synchronized void read(int count, long size, long stampedMs, long nowMs) {
    messages += count;
    bytes += size;
    if (stampedMs < 0) {
      unstamped += count;
    } else if (stampedMs > nowMs) {
      ahead += count;
    } else {
      ages.time(TimeUnit.MILLISECONDS.toNanos(nowMs - stampedMs), count);
    }
  }

  synchronized Amount amount() {
    return new Amount(messages, bytes);
  }

  static Amount amountOf(List<ReadMeter> meters) {
    return meters.stream()
        .map(ReadMeter::amount)
        .reduce(new Amount(0, 0), (a, b) -> new Amount(a.messages + b.messages, a.bytes + b.bytes));
  }

  static Ages agesOf(List<ReadMeter> meters) {
    Ages all = new Ages(new IntervalCounts(), 0, 0);
    for (ReadMeter meter : meters) {
      all = meter.addedTo(all);
    }
    return all;
  }

  private synchronized Ages addedTo(Ages others) {
    others.known.add(ages);
    return new Ages(others.known, others.ahead + ahead, others.unstamped + unstamped);
  }
}
