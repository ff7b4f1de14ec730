package io.mqlab.report.page;

import java.util.List;
import java.util.stream.IntStream;

/** The model of the partial {@code page/table}. Every cell is text. */
public record Table(List<Column> columns, List<List<Cell>> body) {
  /** A column; {@code kind} is the CSS class of its cells. */
  public record Column(String title, String kind) {
    public static Column text(String title) {
      return new Column(title, "text");
    }

    /** Short text that is not wrapped. */
    public static Column name(String title) {
      return new Column(title, "name");
    }

    public static Column number(String title) {
      return new Column(title, "number");
    }

    public boolean isNumber() {
      return kind.equals("number");
    }
  }

  /** A cell, with an optional remark set beneath it. */
  public record Cell(String text, Tone tone, String remark, Tone remarkTone) {
    public static Cell of(String text) {
      return of(text, Tone.PLAIN);
    }

    public static Cell of(String text, Tone tone) {
      return new Cell(text, tone, "", Tone.QUIET);
    }

    public Cell withRemark(String remark, Tone remarkTone) {
      return new Cell(text, tone, remark, remarkTone);
    }

    public boolean hasRemark() {
      return !remark.isEmpty();
    }
  }

  /** Each cell knows its column, so that a narrow screen can set the title beside it. */
  public record Row(List<Placed> cells) {}

  /** A cell in its column. */
  public record Placed(Column column, Cell cell) {}

  public List<Row> rows() {
    return body.stream().map(this::placed).toList();
  }

  public boolean hasRows() {
    return !body.isEmpty();
  }

  private Row placed(List<Cell> row) {
    return new Row(
        IntStream.range(0, row.size())
            .mapToObj(at -> new Placed(columns.get(at), row.get(at)))
            .toList());
  }
}
