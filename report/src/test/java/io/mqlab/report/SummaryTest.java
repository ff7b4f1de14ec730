package io.mqlab.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.result.Result;
import io.mqlab.result.study.ShrinkResult;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryTest {
  private static final Result FAILED =
      new ShrinkResult(1, Verdict.FAIL, "", List.of(), 0, List.of(), 0, 0, 0);

  private final Summary summary = new Summary();

  @ParameterizedTest
  @ValueSource(ints = {20, 40, 60, 80})
  void aTableFitsTheTerminalAndKeepsItsFiguresWhole(int width) {
    summary.table(
        new Table(
            List.of(
                Column.name("figure"),
                Column.number("mean"),
                Column.number("interval"),
                Column.text("why")),
            List.of(
                Stream.of(
                        "end-to-end p99.9",
                        "12,345/s",
                        "1 to 2",
                        "it is mostly queueing at this rate ".repeat(3))
                    .map(Cell::of)
                    .toList())));
    String text = new TerminalText(false, width).of(summary);

    assertThat(text.lines()).allMatch(line -> line.length() <= width);
    assertThat(text).contains("12,345/s", "mean", "queueing");
  }

  @Test
  void inMarkdownUsersTextStaysText() {
    String hostile = "<img src=x> [a](http://e.invalid) www.e.invalid @team #1 | *b* `c`\n# d";
    summary.opening(Heading.of(Verdict.FAIL), "- " + hostile);
    summary.row("Topic", hostile);
    summary.command("echo `` `id`");
    summary.table(new Table(List.of(Column.text("a|b")), List.of(List.of(Cell.of(hostile)))));
    summary.path("Report", "/home/me/report.html");
    String escaped =
        "\\<img src=x\\> \\[a\\](http\\://e.invalid) www\\.e.invalid @&#8203;team \\#1 \\| \\*b\\*"
            + " \\`c\\` \\# d";

    assertThat(MarkdownText.of(summary, FAILED).lines())
        .containsExactly(
            "### mqlab: FAIL",
            "",
            "\\- " + escaped,
            "",
            "- **Topic:** " + escaped,
            "  - ``` echo `` `id` ```",
            "",
            "| a\\|b |",
            "| --- |",
            "| " + escaped + " |");
  }

  @Test
  void markdownFitsAComment() {
    summary.rows("Findings", Collections.nCopies(5000, "A finding of some length."));

    assertThat(MarkdownText.of(summary, FAILED)).hasSizeLessThan(21_000).contains("The rest is in");
  }

  @Test
  void aChecksDetailsAreInWords() {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("reusedOffsetCount", 1385L);
    details.put(
        "reusedOffset",
        Collections.nCopies(
            20,
            List.of(
                Map.of("line", 9, "event", "acknowledged", "value", 0, "partition", 1, "offset", 4),
                Map.of("line", 70, "event", "absent", "value", 0))));
    details.put("lostCount", 2L);
    details.put("lost", List.of(7, 8));
    details.put("forbidden", Map.of("reusedOffset", 1385));

    assertThat(CheckFigures.of(new CheckResult(Verdict.FAIL, "", details)))
        .extracting(it -> it.name() + ": " + it.value())
        .containsExactly(
            "reused offset: 1,385, such as 0 acknowledged at offset 4 in partition 1 (line 9), then"
                + " 0 absent (line 70)",
            "lost: 2 (7, 8)",
            "forbidden: reused offset 1385");
  }
}
