package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.report.FileView;
import io.mqlab.report.Phrases;
import io.mqlab.report.Summary;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.Throughput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is printed when a run ends. */
record RunSummary(RunResult result, Summary out) {
  private static final int MOST_FAULTS = 20;
  private static final Set<String> SHOWN_AT_ZERO =
      Set.of("acknowledged", "sent", "received", "lost");
  private static final List<Percentile> PERCENTILES =
      List.of(Percentile.P50, Percentile.P99, Percentile.P999, Percentile.P9999, Percentile.MAX);

  void write(Path report) {
    out.verdict(result);
    if (result.app() != null && Objects.equals(result.messages().attempted(), 0L)) {
      out.rows("Log", result.app().logEnd());
      findings();
      out.path("Report", report);
      return;
    }
    if (result.operations() == null) {
      messages();
    } else {
      out.row("Workload", result.operations().workload());
      out.rows("Operations", new OperationFigures(result.operations()).lines());
    }
    if (result.stress() == null) {
      throughput();
      latency(result.latency());
    } else {
      new StressView(result.stress()).confirmed().ifPresent(this::confirmedStep);
      result
          .stress()
          .contradiction()
          .ifPresent(why -> out.row("Sustainable", "not established: " + why));
    }
    cpu();
    WorkersView.of(result).ifPresent(workers -> out.rows("Workers", workers.lines()));
    faults();
    findings();
    FileView.summarize(result.settingsFiles(), out);
    out.row("Time-outs", Phrases.timeouts(result.timeouts()));
    out.path("Report", report);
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
    out.row("Messages", String.join(", ", parts));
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
    out.row("Throughput", String.join(", ", parts));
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
    out.row(
        "Sustainable",
        Words.rate(step.offeredPerSecond()) + ", held for " + Words.seconds(step.lengthMs()));
    latency(step.latency());
  }

  /** The nodes of a fault test are tuned to start quickly, so their cost says nothing. */
  private void cpu() {
    String cost = Phrases.cpu(result.cpu());
    if (result.mode() == Mode.BENCH && !cost.isEmpty()) {
      out.row("CPU", cost);
    }
  }

  private void latency(Latencies latencies) {
    Percentiles publish = latencies.publish();
    Percentiles endToEnd = latencies.endToEnd();
    if (publish == null && endToEnd == null) {
      out.row("Latency", Phrases.NOT_MEASURED);
      return;
    }
    out.aligned("Latency", columns("", Percentile::label));
    if (publish != null) {
      out.aligned(
          "",
          columns(
              result.operations() == null ? "publish" : "operation",
              percentile -> percentile.format(publish)));
    }
    if (endToEnd != null) {
      out.aligned(
          "",
          columns("end-to-end", percentile -> percentile.format(endToEnd))
              + WorkersView.of(result).map(workers -> "  " + workers.bound()).orElse(""));
    }
    if (Phrases.isLatencyMostlyQueueing(result)) {
      out.row("", Phrases.QUEUEING);
    }
  }

  private static String columns(String name, Function<Percentile, String> cell) {
    return PERCENTILES.stream()
        .map(percentile -> String.format(Locale.ROOT, " %9s", cell.apply(percentile)))
        .collect(Collectors.joining("", String.format(Locale.ROOT, "%-10s", name), ""));
  }

  private void faults() {
    out.rows(
        "Faults",
        NotableFaults.of(result, MOST_FAULTS).stream().map(it -> describe(it.fault())).toList());
    if (result.faults().size() > MOST_FAULTS) {
      String all = Words.count(result.faults().size());
      out.row("", "These are " + MOST_FAULTS + " of " + all + ": " + NotableFaults.RULE + ".");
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
    if (result.app() != null && fault.lengthMs() > 0) {
      parts.add(
          "the application "
              + result
                  .app()
                  .recoveryMs(fault)
                  .map(it -> "caught up in " + Words.length(it))
                  .orElse("was not seen to catch up"));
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
        out.row("", "Remedy: " + finding.remedy());
      }
    }
  }
}
