package io.mqlab.report;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A verdict, labelled rows and tables, in which no text can steer the terminal. */
public final class TerminalRows {
  private static final String BOLD = "1";

  private final StringBuilder out = new StringBuilder();
  private final boolean colour;

  public TerminalRows(boolean colour) {
    this.colour = colour;
  }

  /** "PASS", "FAIL" or "UNKNOWN". */
  public String word(Verdict verdict) {
    return paint(verdict.name(), style(Tone.of(verdict)));
  }

  public void verdict(Result result) {
    out.append(word(result.verdict())).append(": ");
    line(result.reason());
    gap();
  }

  public void row(Finding.Severity severity, String text) {
    switch (severity) {
      case CRITICAL -> row("Critical", style(Tone.BAD), text);
      case WARNING -> row("Warning", style(Tone.DOUBTFUL), text);
      case INFO -> row("Note", text);
    }
  }

  public void row(String label, String text) {
    row(label, BOLD, text);
  }

  private void row(String label, String style, String text) {
    out.append(paint(label, style)).append(" ".repeat(12 - label.length()));
    line(text);
  }

  /** Only the first bears the label. */
  public void rows(String label, List<String> texts) {
    for (int at = 0; at < texts.size(); at++) {
      row(at == 0 ? label : "", texts.get(at));
    }
  }

  public void line(String text) {
    out.append(PlainText.line(text)).append('\n');
  }

  /** With no rows, it has no heading either. */
  public void table(Table table) {
    List<Column> columns = table.columns();
    List<List<Cell>> all = new ArrayList<>(table.body());
    if (table.hasRows()) {
      all.add(0, columns.stream().map(column -> Cell.of(column.title(), Tone.QUIET)).toList());
    }
    int[] widths =
        IntStream.range(0, columns.size())
            .map(at -> all.stream().mapToInt(row -> text(row.get(at)).length()).max().orElse(0))
            .toArray();
    for (List<Cell> row : all) {
      StringBuilder line = new StringBuilder();
      for (int at = 0; at < row.size(); at++) {
        String text = text(row.get(at));
        String padding = " ".repeat(widths[at] - text.length());
        String painted = paint(text, style(row.get(at).tone()));
        boolean number = columns.get(at).kind().equals("number");
        line.append("  ").append(number ? padding + painted : painted + padding);
      }
      out.append(line.toString().stripTrailing()).append('\n');
    }
    gap();
  }

  public void gap() {
    out.append('\n');
  }

  private static String text(Cell cell) {
    return PlainText.line(cell.text());
  }

  private static String style(Tone tone) {
    return switch (tone) {
      case PLAIN -> "";
      case QUIET -> "2";
      case GOOD -> "1;32";
      case DOUBTFUL -> "1;33";
      case BAD -> "1;31";
    };
  }

  private String paint(String text, String style) {
    return colour && !style.isEmpty() && !text.isEmpty()
        ? "\033[" + style + "m" + text + "\033[0m"
        : text;
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
