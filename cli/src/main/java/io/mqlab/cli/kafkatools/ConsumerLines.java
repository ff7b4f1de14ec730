package io.mqlab.cli.kafkatools;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import java.text.SimpleDateFormat;
import java.util.List;
import java.util.Locale;

/** What the consumer prints. */
final class ConsumerLines {
  private static final double MEBIBYTE = 1 << 20;

  private final ToolOutput output;
  private final SimpleDateFormat dates;

  /** Times are in the machine's zone, as Kafka's are. */
  ConsumerLines(ToolOutput output, String dateFormat) {
    this.output = output;
    try {
      this.dates = new SimpleDateFormat(dateFormat, Locale.US);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "--date-format is not a date pattern: " + e.getMessage() + ".", e);
    }
  }

  void header(boolean detailed) {
    output.line(
        (detailed ? "time, threadId" : "start.time, end.time")
            + ", data.consumed.in.MB, MB.sec, data.consumed.in.nMsg, nMsg.sec, rebalance.time.ms,"
            + " fetch.time.ms, fetch.MB.sec, fetch.nMsg.sec");
  }

  synchronized void interval(int consumer, ConsumerGroupRun.Mark from, ConsumerGroupRun.Mark to) {
    row(dates.format(to.atMs()) + ", " + consumer, from, to);
  }

  synchronized void summary(ConsumerGroupRun.Result result) {
    row(
        dates.format(result.startMs()) + ", " + dates.format(result.endMs()),
        new ConsumerGroupRun.Mark(result.startMs(), new ReadMeter.Amount(0, 0), 0),
        new ConsumerGroupRun.Mark(result.endMs(), result.amount(), result.joinMs()));
  }

  void timedOut(long timeoutMs) {
    output.line(
        "WARNING: Exiting before consuming the expected number of records: timeout ("
            + timeoutMs
            + " ms) exceeded. You can use the --timeout option to increase the timeout.");
  }

  void notes(ConsumerGroupRun.Result result, long wanted) {
    ReadMeter.sum(result.members()).noteAges(output);
    if (result.members().size() > 1) {
      List<String> shares =
          result.members().stream().map(it -> Long.toString(it.amount().messages())).toList();
      output.note("the consumers read " + Words.list(shares) + " records.");
    }
    output.endedShort(
        result.timedOut() ? "timed out" : "stopped", result.amount().messages(), wanted);
  }

  /** The amounts are since the start; the rates and times are between the two marks. */
  private void row(String firstTwoColumns, ConsumerGroupRun.Mark from, ConsumerGroupRun.Mark to) {
    long lengthMs = to.atMs() - from.atMs();
    long joinMs = to.joinMs() - from.joinMs();
    long fetchMs = lengthMs - joinMs;
    double mebibytes = (double) (to.amount().bytes() - from.amount().bytes()) / MEBIBYTE;
    double records = (double) (to.amount().messages() - from.amount().messages());
    output.format(
        "%s, %.4f, %.4f, %d, %.4f, %d, %d, %.4f, %.4f",
        firstTwoColumns,
        (double) to.amount().bytes() / MEBIBYTE,
        perSecond(mebibytes, lengthMs),
        to.amount().messages(),
        perSecond(records, lengthMs),
        joinMs,
        fetchMs,
        perSecond(mebibytes, fetchMs),
        perSecond(records, fetchMs));
  }

  private static double perSecond(double amount, long millis) {
    return millis <= 0 ? 0 : amount * 1000 / (double) millis;
  }
}
