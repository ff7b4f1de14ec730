package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.FileView;
import io.mqlab.report.Phrases;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.FindingView;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.UpResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The faults on a cluster that {@code mqlab up} held, and its nodes' states. */
public record UpView(UpResult result, RunFolder folder) implements ResultView {
  private static final int MOST_LINES = 10;
  private static final int MOST_ROWS = 500;

  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    List<FaultRecord> faults = result.faults();
    out.rows(
        "Faults",
        faults.stream().skip(Math.max(0, faults.size() - MOST_LINES)).map(UpView::line).toList());
    if (faults.size() > MOST_LINES) {
      out.row("", "These are the last " + MOST_LINES + " of " + Words.count(faults.size()) + ".");
    }
    if (result.commandExitCode() != null) {
      out.row("Command", "exited with " + result.commandExitCode());
    }
    FileView.summarize(result.settingsFiles(), out);
    out.path("Report", folder.report());
  }

  @Override
  public Optional<String> page() {
    long endMs = Math.max(1, result.heldMs());
    RunLanes lanes =
        new RunLanes(
            result.faults(),
            result.nodes(),
            List.of(),
            topics(),
            endMs,
            "Nodes",
            result.roles().isEmpty() ? "states" : "roles for the topic above");
    List<Chart.Lane> events =
        lanes.events().lanes().stream()
            .map(it -> it.name().equals("phase") ? new Chart.Lane("topic", it.spans()) : it)
            .toList();
    List<Chart.Panel> panels = new ArrayList<>();
    if (!events.isEmpty()) {
      panels.add(new Chart.Lanes("", "", List.of(), events));
    }
    panels.add(lanes.nodes());
    Chart timeline = new Chart.Timeline(endMs, List.of(0L, endMs), List.of(), panels);
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()),
            result.name(),
            "up.mustache",
            this,
            Map.of("timeline", timeline),
            List.of()));
  }

  String started() {
    return Phrases.moment(result.startedAt());
  }

  String timeouts() {
    return Phrases.timeouts(result.timeouts());
  }

  boolean hasCommand() {
    return result.commandExitCode() != null;
  }

  boolean hasFindings() {
    return !result.findings().isEmpty();
  }

  List<FindingView> findings() {
    return result.findings().stream().map(it -> new FindingView(it, it.evidence())).toList();
  }

  Table faults() {
    return new Table(
        List.of(
            Column.text("Fault"),
            Column.number("Began"),
            Column.number("Lasted"),
            Column.text("What happened"),
            Column.name("Failover"),
            Column.number("Recovery")),
        IntStream.range(0, Math.min(MOST_ROWS, result.faults().size()))
            .mapToObj(this::row)
            .toList());
  }

  String faultsLeftOut() {
    return result.faults().size() > MOST_ROWS ? "Further faults are in result.json." : "";
  }

  List<Pair.Group> settings() {
    return RunPage.groups(result.settings());
  }

  List<FileView> files() {
    return FileView.all(result.settingsFiles());
  }

  Pair.Group environment() {
    return new Pair.Group("where it ran", Pair.all(result.environment()));
  }

  private List<Chart.Span> topics() {
    List<UpResult.Roles> roles = result.roles();
    return IntStream.range(0, roles.size())
        .mapToObj(
            at ->
                new Chart.Span(
                    roles.get(at).fromMs(),
                    at + 1 < roles.size() ? roles.get(at + 1).fromMs() : result.heldMs(),
                    Chart.Style.NEUTRAL,
                    roles.get(at).topic(),
                    ""))
        .toList();
  }

  private List<Cell> row(int index) {
    FaultRecord fault = result.faults().get(index);
    Cell what = Cell.of(fault.description());
    return List.of(
        Cell.of((index + 1) + ". " + fault.name()),
        Cell.of(Words.seconds(fault.startMs())),
        Cell.of(Words.length(fault.lengthMs())),
        fault.doubt() == null ? what : what.withRemark("In doubt: " + fault.doubt(), Tone.DOUBTFUL),
        fault.failover() == null
            ? Cell.of("none seen", Tone.QUIET)
            : Cell.of(Phrases.failover(fault, fault.failover())),
        fault.recoveryMs() == null
            ? Cell.of("not seen", Tone.QUIET)
            : Cell.of(Words.length(fault.recoveryMs())));
  }

  private static String line(FaultRecord fault) {
    return "%s at %s for %s: %s%s%s"
        .formatted(
            fault.name(),
            Words.seconds(fault.startMs()),
            Words.length(fault.lengthMs()),
            fault.description(),
            fault.failover() == null
                ? ""
                : "; failover " + Phrases.failover(fault, fault.failover()),
            fault.doubt() == null ? "" : "; in doubt: " + fault.doubt());
  }
}
