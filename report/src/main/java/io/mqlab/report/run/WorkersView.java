package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.WorkersResult;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workers of a run, and what their clocks mean for its latency. */
record WorkersView(WorkersResult result) {
  private static final int MOST_TERMINAL_ROWS = 12;

  static Optional<WorkersView> of(RunResult run) {
    return Optional.ofNullable(run.crew()).map(WorkersView::new);
  }

  /** What stands beside every end-to-end latency. */
  String bound() {
    Double bound = result.clockBoundMs();
    return bound == null ? "clock error unknown" : "± " + Words.latency(bound) + " for clocks";
  }

  /** One line for each worker; of many, the missing ones first. */
  List<String> lines() {
    List<WorkersResult.Worker> workers = result.workers();
    if (workers.size() <= MOST_TERMINAL_ROWS) {
      return workers.stream().map(WorkersView::line).toList();
    }
    return Stream.concat(
            workers.stream()
                .sorted(Comparator.comparing(it -> it.missing() == null))
                .limit(MOST_TERMINAL_ROWS)
                .map(WorkersView::line),
            Stream.of("These are " + MOST_TERMINAL_ROWS + " of " + workers.size() + "."))
        .toList();
  }

  private static String line(WorkersResult.Worker worker) {
    if (worker.missing() != null) {
      return worker.title() + ": missing";
    }
    return "%s: %s acknowledged, %s received"
            .formatted(worker.title(), count(worker.acknowledged()), count(worker.received()))
        + (worker.shard() == 0 ? "" : ", clock " + clock(worker));
  }

  Table table() {
    return new Table(
        List.of(
            Column.text("Worker"),
            Column.number("Producers"),
            Column.number("Consumers"),
            Column.number("Acknowledged"),
            Column.number("Received"),
            Column.number("CPU, cores"),
            Column.number("Clock")),
        result.workers().stream().map(WorkersView::row).toList());
  }

  private static List<Cell> row(WorkersResult.Worker worker) {
    Cell producers = Cell.of(String.valueOf(worker.producers()));
    Cell consumers = Cell.of(String.valueOf(worker.consumers()));
    if (worker.missing() != null) {
      Cell none = Cell.of("unknown", Tone.QUIET);
      Cell title =
          Cell.of(worker.title())
              .withRemark("Missing, as " + worker.missing() + ".", Tone.DOUBTFUL);
      return List.of(title, producers, consumers, none, none, none, none);
    }
    Double cores = worker.cpuCores();
    return List.of(
        Cell.of(worker.title()),
        producers,
        consumers,
        Cell.of(count(worker.acknowledged())),
        Cell.of(count(worker.received())),
        cores == null
            ? Cell.of(Phrases.NOT_MEASURED, Tone.QUIET)
            : Cell.of(String.format(Locale.ROOT, "%.2f", cores)),
        worker.shard() == 0 ? Cell.of("the reference", Tone.QUIET) : Cell.of(clock(worker)));
  }

  private static String clock(WorkersResult.Worker worker) {
    double offset = Objects.requireNonNullElse(worker.clockOffsetMs(), 0.0);
    Double error = worker.clockErrorMs();
    return (offset < 0 ? "-" : "+")
        + Words.latency(Math.abs(offset))
        + (error == null ? ", error unknown" : " ± " + Words.latency(error));
  }

  private static String count(@Nullable Long count) {
    return Words.count(Objects.requireNonNullElse(count, 0L));
  }
}
