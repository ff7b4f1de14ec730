package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.report.FileView;
import io.mqlab.report.Phrases;
import io.mqlab.report.TerminalRows;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.Throughput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is printed when a run ends. No line is wrapped, so each can be pasted whole. */
public final class RunSummary {
  private static final int MOST_FAULTS = 20;
  private static final Set<String> SHOWN_AT_ZERO =
      Set.of("acknowledged", "sent", "received", "lost");
  private static final List<Percentile> PERCENTILES =
      List.of(Percentile.P50, Percentile.P99, Percentile.P999, Percentile.P9999, Percentile.MAX);

  private final TerminalRows out;
  private final RunResult result;

  private RunSummary(RunResult result, boolean colour) {
    this.result = result;
    this.out = new TerminalRows(colour);
  }

  /** The summary, ending in a line end. */
  public static String render(RunResult result, Path report, boolean colour) {
    RunSummary summary = new RunSummary(result, colour);
    summary.out.verdict(result.verdict(), result.reason());
    if (result.operations() == null) {
      summary.messages();
    } else {
      summary.operations(result.operations());
    }
    if (result.stress() == null) {
      summary.throughput();
      summary.latency(result.latency());
    } else {
      new StressView(result.stress()).confirmed().ifPresent(summary::confirmedStep);
      result
          .stress()
          .contradiction()
          .ifPresent(why -> summary.row("Sustainable", "not established: " + why));
    }
    summary.cpu();
    summary.workers();
    summary.faults();
    summary.findings();
    FileView.summarize(result.settingsFiles(), summary.out);
    summary.row("Time-outs", Phrases.timeouts(result.timeouts()));
    summary.row("Report", report.toString());
    return summary.out.toString();
  }

  private void messages() {
    List<String> parts = new ArrayList<>();
    for (CountView count : CountView.all(result)) {
      boolean telling = count.isPositive() || SHOWN_AT_ZERO.contains(count.name());
      if (count.value() != null && telling && !count.name().equals("attempted")) {
        parts.add(count.phrase());
      }
    }
    if (result.messages().lost() == null) {
      parts.add("loss " + Phrases.NOT_MEASURED);
    }
    row("Messages", String.join(", ", parts));
  }

  private void operations(OperationResult operations) {
    row("Workload", operations.workload());
    String label = "Operations";
    for (Map.Entry<String, OperationResult.Counts> function : operations.functions().entrySet()) {
      row(label, function.getKey() + ": " + OperationFigures.phrase(function.getValue()));
      label = "";
    }
  }

  private void throughput() {
    Throughput rates = result.throughput();
    List<String> parts = new ArrayList<>();
    addRate(parts, Phrases.acknowledged(result), rates.sentPerSecond(), rates.sentBytesPerSecond());
    addRate(parts, "received", rates.receivedPerSecond(), rates.receivedBytesPerSecond());
    if (parts.isEmpty()) {
      parts.add(Phrases.NOT_MEASURED);
    }
    addRate(parts, "asked for", rates.targetPerSecond(), null);
    row("Throughput", String.join(", ", parts));
  }

  private static void addRate(
      List<String> parts, String what, @Nullable Double messages, @Nullable Double bytes) {
    if (messages != null) {
      parts.add(
          Words.rate(messages)
              + " "
              + what
              + (bytes == null ? "" : " (" + Words.bytes(bytes) + "/s)"));
    }
  }

  private void confirmedStep(StressResult.Step step) {
    row(
        "Sustainable",
        Words.rate(step.offeredPerSecond())
            + ", held for "
            + Words.seconds(step.endMs() - step.startMs()));
    latency(step.latency());
  }

  /** The nodes of a fault test are tuned to start quickly, so their cost says nothing. */
  private void cpu() {
    String cost = Phrases.cpu(result.cpu());
    if (result.mode() == Mode.BENCH && !cost.isEmpty()) {
      row("CPU", cost);
    }
  }

  private void latency(Latencies latencies) {
    Percentiles publish = latencies.publish();
    Percentiles endToEnd = latencies.endToEnd();
    if (publish == null && endToEnd == null) {
      row("Latency", Phrases.NOT_MEASURED);
      return;
    }
    row("Latency", columns("", Percentile::label));
    if (publish != null) {
      row(
          "",
          columns(
              result.operations() == null ? "publish" : "operation",
              percentile -> percentile.format(publish)));
    }
    if (endToEnd != null) {
      row(
          "",
          columns("end-to-end", percentile -> percentile.format(endToEnd))
              + WorkersView.of(result).map(crew -> "  " + crew.bound()).orElse(""));
    }
    if (Phrases.isLatencyMostlyQueueing(result)) {
      row("", Phrases.QUEUEING);
    }
  }

  private static String columns(String name, Function<Percentile, String> cell) {
    return PERCENTILES.stream()
        .map(percentile -> String.format(Locale.ROOT, " %9s", cell.apply(percentile)))
        .collect(Collectors.joining("", String.format(Locale.ROOT, "%-10s", name), ""));
  }

  private void workers() {
    String label = "Workers";
    for (String line : WorkersView.of(result).map(WorkersView::lines).orElse(List.of())) {
      row(label, line);
      label = "";
    }
  }

  private void faults() {
    String label = "Faults";
    for (NotableFaults.Numbered listed : NotableFaults.of(result, MOST_FAULTS)) {
      row(label, describe(listed.fault()));
      label = "";
    }
    if (result.faults().size() > MOST_FAULTS) {
      String all = Words.count(result.faults().size());
      row("", "These are " + MOST_FAULTS + " of " + all + ": " + NotableFaults.RULE + ".");
    }
  }

  private String describe(FaultRecord fault) {
    List<String> parts = new ArrayList<>();
    parts.add(fault.description());
    Failover failover = fault.failover();
    if (failover != null) {
      parts.add("failover " + Phrases.failover(fault, failover));
    }
    if (fault.writeOutageMs() != null) {
      parts.add(Phrases.outage(result) + " " + Words.length(fault.writeOutageMs()));
    }
    if (fault.recoveryMs() != null) {
      parts.add("recovery " + Words.length(fault.recoveryMs()));
    }
    if (fault.doubt() != null) {
      parts.add("proves nothing: " + fault.doubt());
    }
    return String.format(
        Locale.ROOT,
        "%s at %s for %s: %s",
        fault.name(),
        Words.seconds(fault.startMs()),
        Words.length(fault.lengthMs()),
        String.join("; ", parts));
  }

  private void findings() {
    for (Finding finding : Phrases.findingsWorstFirst(result)) {
      // The rows on latency have told of queueing.
      if (result.reason().contains(finding.evidence())
          || finding.rule().equals("latency-is-queueing")) {
        continue;
      }
      out.row(finding.severity(), finding.evidence());
      if (finding.severity() != Finding.Severity.INFO && finding.remedy() != null) {
        row("", "Remedy: " + finding.remedy());
      }
    }
  }

  private void row(String label, String text) {
    out.row(label, text);
  }
}
