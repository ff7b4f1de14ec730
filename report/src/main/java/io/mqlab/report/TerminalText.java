package io.mqlab.report;

import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/**
 * Lays a summary out for a terminal, so that no text can steer it. Only tables are fitted to the
 * width: any other line stays whole, so that it can be pasted.
 */
public record TerminalText(boolean colour, int width) {
  public static final TerminalText PLAIN = new TerminalText(false, Integer.MAX_VALUE);

  private static final String BOLD = "1";
  private static final String GUTTER = "  ";
  private static final int LABEL_WIDTH = 12;
  private static final int NARROWEST_WRAPPED = 12;

  /** It ends in a line end. */
  public String of(Summary summary) {
    return summary.parts.stream().map(this::of).collect(Collectors.joining());
  }

  public String word(Heading heading) {
    return paint(heading.word(), style(heading.tone()));
  }

  private String of(Summary.Part part) {
    if (part instanceof Summary.Opening it) {
      return word(it.heading()) + ": " + PlainText.line(it.reason()) + "\n\n";
    }
    if (part instanceof Summary.Row it) {
      return paint(it.label(), it.tone() == Tone.PLAIN ? BOLD : style(it.tone()))
          + " ".repeat(LABEL_WIDTH - it.label().length())
          + (it.kind() == Summary.Kind.COMMAND ? GUTTER : "")
          + PlainText.line(it.text())
          + "\n";
    }
    if (part instanceof Summary.Line it) {
      return PlainText.line(it.text()) + "\n";
    }
    return part instanceof Summary.Figures it && it.table().hasRows()
        ? table(it.table()) + "\n"
        : "\n";
  }

  private String table(Table table) {
    List<Column> columns = table.columns();
    List<List<Cell>> all = new ArrayList<>(table.body());
    all.add(0, columns.stream().map(column -> Cell.of(column.title(), Tone.QUIET)).toList());
    return fit(columns, all)
        .map(
            widths ->
                all.stream().map(row -> row(row, columns, widths)).collect(Collectors.joining()))
        .orElseGet(() -> table.rows().stream().map(this::stacked).collect(Collectors.joining()));
  }

  /** Narrows the widest column of words until the table fits. Empty if it cannot. */
  private Optional<int[]> fit(List<Column> columns, List<List<Cell>> all) {
    int[] widths =
        IntStream.range(0, columns.size())
            .map(at -> all.stream().mapToInt(row -> text(row.get(at)).length()).max().orElse(0))
            .toArray();
    while (IntStream.of(widths).sum() + GUTTER.length() * widths.length > width) {
      Optional<Integer> widest =
          IntStream.range(0, widths.length)
              .filter(at -> !columns.get(at).isNumber() && widths[at] > NARROWEST_WRAPPED)
              .boxed()
              .max(Comparator.comparing(at -> widths[at]));
      if (widest.isEmpty()) {
        return Optional.empty();
      }
      widths[widest.get()]--;
    }
    return Optional.of(widths);
  }

  private String row(List<Cell> row, List<Column> columns, int[] widths) {
    List<List<String>> wrapped =
        IntStream.range(0, row.size()).mapToObj(at -> wrap(text(row.get(at)), widths[at])).toList();
    int height = wrapped.stream().mapToInt(List::size).reduce(1, Math::max);
    StringBuilder lines = new StringBuilder();
    for (int level = 0; level < height; level++) {
      StringBuilder line = new StringBuilder();
      for (int at = 0; at < row.size(); at++) {
        String text = level < wrapped.get(at).size() ? wrapped.get(at).get(level) : "";
        String padding = " ".repeat(widths[at] - text.length());
        String painted = paint(text, style(row.get(at).tone()));
        line.append(GUTTER)
            .append(columns.get(at).isNumber() ? padding + painted : painted + padding);
      }
      lines.append(line.toString().stripTrailing()).append('\n');
    }
    return lines.toString();
  }

  /** A cell to a line, after its column's title. */
  private String stacked(Table.Row row) {
    StringBuilder lines = new StringBuilder();
    String indent = GUTTER;
    for (Table.Placed it : row.cells()) {
      if (!text(it.cell()).isEmpty()) {
        String title = PlainText.line(it.column().title());
        String text = (title.isEmpty() ? "" : title + ": ") + text(it.cell());
        for (String line : wrap(text, Math.max(1, width - indent.length()))) {
          lines.append(indent).append(paint(line, style(it.cell().tone()))).append('\n');
        }
        indent = GUTTER + GUTTER;
      }
    }
    return lines.toString();
  }

  private static List<String> wrap(String text, int room) {
    return text.length() <= room
        ? List.of(text)
        : List.of(StringUtils.split(WordUtils.wrap(text, room, "\n", true), '\n'));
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
}
