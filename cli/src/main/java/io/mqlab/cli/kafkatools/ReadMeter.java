package io.mqlab.cli.kafkatools;

import io.mqlab.engine.record.measure.IntervalCounts;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures one consumer of messages that have no envelope, by the timestamps that they carry. */
final class ReadMeter {
  /** How much has been read so far. */
  record Amount(long messages, long bytes) {}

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

  static ReadMeter sum(List<ReadMeter> meters) {
    ReadMeter all = new ReadMeter();
    meters.forEach(meter -> meter.addTo(all));
    return all;
  }

  /** Tells how old the messages were when they were read, and how many had no age. */
  synchronized void noteAges(ToolOutput output) {
    output.latency("latency from the record's timestamp", ages, 0);
    if (ages.percentiles() != null) {
      output.note(
          "timestamps are whole milliseconds on the writer's clock, and a record written before"
              + " this run counts its time in the log.");
    }
    output.leftOut(
        "latency", ahead, "stamped ahead of this machine's clock, so the rest may read low");
    output.leftOut("latency", unstamped, "with no timestamp");
  }

  private synchronized void addTo(ReadMeter all) {
    all.ages.add(ages);
    all.messages += messages;
    all.bytes += bytes;
    all.ahead += ahead;
    all.unstamped += unstamped;
  }
}
