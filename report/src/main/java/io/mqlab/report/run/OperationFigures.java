package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.RunResult;
import java.util.List;
import java.util.Optional;

/** What the terminal and the page say of a workload of single operations. */
record OperationFigures(OperationResult operations) {
  static Optional<OperationFigures> of(RunResult result) {
    return Optional.ofNullable(result.operations()).map(OperationFigures::new);
  }

  /** "1,200 ok, 30 fail, 2 info". */
  private static String phrase(OperationResult.Counts counts) {
    return "%s ok, %s fail, %s info"
        .formatted(
            Words.count(counts.ok()), Words.count(counts.fail()), Words.count(counts.info()));
  }

  List<String> lines() {
    return operations.functions().entrySet().stream()
        .map(it -> it.getKey() + ": " + phrase(it.getValue()))
        .toList();
  }

  Headline headline() {
    OperationResult.Counts total = operations.total();
    return new Headline(
        "Operations",
        Words.count(total.all()),
        Tone.PLAIN,
        List.of(operations.workload() + " workload", phrase(total)));
  }

  Table table() {
    return new Table(
        List.of(
            Column.name("Operation"),
            Column.number("Ok"),
            Column.number("Fail"),
            Column.number("Info")),
        operations.functions().entrySet().stream()
            .map(
                it ->
                    List.of(
                        Cell.of(it.getKey()),
                        Cell.of(Words.count(it.getValue().ok())),
                        Cell.of(Words.count(it.getValue().fail())),
                        Cell.of(Words.count(it.getValue().info()))))
            .toList());
  }
}
