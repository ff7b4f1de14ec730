package io.mqlab.report;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.result.run.CpuCost;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What the terminal and the page both say, so that they say it alike. */
public final class Phrases {
  public static final String NOT_MEASURED = "not measured";
  public static final String QUEUEING =
      "At --rate max, latency is mostly queueing. Set a rate to measure it.";

  private Phrases() {}

  public static String moment(String instant) {
    return instant.replaceFirst("T(\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d+)?Z$", " $1 UTC");
  }

  public static String timeouts(Timeouts timeouts) {
    return switch (timeouts) {
      case SHORT ->
          "shortened, so failover times are not production's (--timeouts stock gives those)";
      case FRANTIC ->
          "Time-outs and segment sizes were extreme, so failover and outage times are not those of"
              + " production.";
      case STOCK -> "stock: mqlab shortened none";
    };
  }

  /** What a send, or an operation, is once it has done its work. */
  public static String acknowledged(RunResult result) {
    if (result.operations() != null) {
      return "succeeded";
    }
    return result.unconfirmed() == null ? "acknowledged" : "sent";
  }

  public static String outage(RunResult result) {
    return result.operations() == null ? "write outage" : "outage";
  }

  public static String failover(FaultRecord fault, Failover failover) {
    long fromMs = Objects.requireNonNullElse(failover.struckAtMs(), fault.startMs());
    return "%s to %s after ".formatted(failover.from(), failover.to())
        + Words.length(failover.atMs() - fromMs);
  }

  public static boolean isLatencyMostlyQueueing(RunResult result) {
    return result.mode() == Mode.BENCH
        && result.throughput().targetPerSecond() == null
        && result.latency().publish() != null;
  }

  public static List<Finding> findingsWorstFirst(RunResult result) {
    return result.findings().stream()
        .sorted(Comparator.comparing(Finding::severity).reversed())
        .toList();
  }

  /** Empty if it was not measured. */
  public static String cpu(CpuCost cost) {
    List<String> parts = new ArrayList<>();
    if (cost.brokerSecondsPerMillion() != null) {
      parts.add(String.format(Locale.ROOT, "brokers %,.2f s", cost.brokerSecondsPerMillion()));
    }
    if (cost.clientSecondsPerMillion() != null) {
      parts.add(String.format(Locale.ROOT, "mqlab %,.2f s", cost.clientSecondsPerMillion()));
    }
    return parts.isEmpty() ? "" : Words.list(parts) + " for each million messages";
  }
}
