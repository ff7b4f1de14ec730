package io.mqlab.cli.kafkatools;

import io.mqlab.engine.record.measure.IntervalCounts;

/** What the end-to-end test prints. */
final class EndToEndLines {
  private static final int RECORDS_BETWEEN_LINES = 1000;

  private final ToolOutput output;
  private final IntervalCounts trips = new IntervalCounts();
  private long count;
  private long totalNanos;

  EndToEndLines(ToolOutput output) {
    this.output = output;
  }

  void creating(String topic) {
    output.line(
        ("Topic \"%s\" does not exist. Will create topic with 1 partition(s) and replication"
                + " factor = 1")
            .formatted(topic));
  }

  synchronized void returned(long nanos) {
    if (count % RECORDS_BETWEEN_LINES == 0) {
      output.line(count + "\t" + (double) nanos / 1e6);
    }
    count++;
    totalNanos += nanos;
    trips.time(nanos, 1);
  }

  /** Sums up the records that came back, if any did, and returns their number. */
  synchronized long summary() {
    if (count > 0) {
      double meanMs = (double) totalNanos / 1e6 / (double) count;
      output.format("Avg latency: %.4f ms", meanMs);
      output.line(
          "Percentiles: 50th = %s, 99th = %s, 99.9th = %s"
              .formatted(wholeMs(500), wholeMs(990), wholeMs(999)));
      output.latency("latency", trips, 3);
    }
    return count;
  }

  /** As Kafka's tool has it: the first value beyond this share, with its fraction dropped. */
  private long wholeMs(int thousandths) {
    long below = count * thousandths / 1000;
    double percentile = 100 * ((double) below + 0.5) / (double) count;
    return trips.latencyMicros().getValueAtPercentile(percentile) / 1000;
  }
}
