package io.mqlab.cli.kafkatools;

import io.mqlab.api.Words;
import io.mqlab.api.broker.SendError;
import io.mqlab.cli.kafkatools.PlainSendMeter.Summary;
import io.mqlab.cli.kafkatools.PlainSendMeter.Total;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.engine.record.measure.SendMeter.ErrorCount;

/** What the producer prints. As in Kafka, a latency on standard output starts at the send. */
record ProducerLines(ToolOutput output) implements PlainSendMeter.Listener {
  private static final double MEBIBYTE = 1 << 20;

  void warmUp(long records) {
    output.line(
        "Warmup first %s records. Steady state results will print after the complete test summary."
            .formatted(records));
  }

  @Override
  public void window(IntervalCounts sent, long lengthNanos, boolean firstAfterWarmUp) {
    if (firstAfterWarmUp) {
      output.line("In steady state.");
    }
    output.format(
        "%d records sent, %.1f records/sec (%.2f MB/sec), %.1f ms avg latency, %.1f ms max"
            + " latency.",
        sent.messages(),
        perSecond(sent.messages(), lengthNanos),
        perSecond(sent.bytes(), lengthNanos) / MEBIBYTE,
        meanMs(sent),
        (double) wholeMs(sent, 100));
  }

  @Override
  public void firstOfItsKind(SendError error) {
    output.note("a send failed: " + error.name() + ": " + error.detail() + ".");
  }

  void totals(Summary summary) {
    total("", summary.all());
    summary.steady().ifPresent(steady -> total(" steady state", steady));
  }

  private void total(String kind, Total total) {
    IntervalCounts sent = total.fromSend();
    output.format(
        "%d%s records sent, %f records/sec (%.2f MB/sec), %.2f ms avg latency, %.2f ms max"
            + " latency, %d ms 50th, %d ms 95th, %d ms 99th, %d ms 99.9th.",
        sent.messages(),
        kind,
        perSecond(sent.messages(), total.lengthNanos()),
        perSecond(sent.bytes(), total.lengthNanos()) / MEBIBYTE,
        meanMs(sent),
        (double) wholeMs(sent, 100),
        wholeMs(sent, 50),
        wholeMs(sent, 95),
        wholeMs(sent, 99),
        wholeMs(sent, 99.9));
  }

  /** What Kafka's lines leave out: finer latencies, and every record that is not in them. */
  void notes(Summary summary, long wanted, long overdue, boolean interrupted) {
    latencies("latency", summary.all());
    summary.steady().ifPresent(steady -> latencies("steady state latency", steady));
    for (ErrorCount error : summary.errors()) {
      output.note(Words.count(error.count(), "send") + " failed: " + error.example().name() + ".");
    }
    summary
        .transactionError()
        .ifPresent(
            it -> output.note("a transaction failed: " + it.name() + ": " + it.detail() + "."));
    output.leftOut(
        "summary",
        summary.uncommitted(),
        "acknowledged in a transaction that is not known to have committed");
    output.leftOut("summary", summary.unanswered(), "still in flight");
    if (overdue > 0) {
      output.note(
          "the latency from the schedule includes the wait so far of %s."
              .formatted(Words.count(overdue, "overdue record")));
    }
    output.endedShort(interrupted ? "interrupted" : "gave up", summary.attempted(), wanted);
  }

  private void latencies(String what, Total total) {
    output.latency(what + " from the send", total.fromSend(), 3);
    output.latency(what + " from the schedule", total.fromSchedule(), 3);
  }

  private static double perSecond(long amount, long nanos) {
    return amount == 0 ? 0 : (double) amount * 1e9 / (double) nanos;
  }

  private static double meanMs(IntervalCounts sent) {
    return sent.messages() == 0 ? Double.NaN : sent.latencyMicros().getMean() / 1000;
  }

  /** Kafka subtracts two readings of a millisecond clock, which rounds up as often as down. */
  private static long wholeMs(IntervalCounts sent, double percentile) {
    return Math.round((double) sent.latencyMicros().getValueAtPercentile(percentile) / 1000);
  }
}
