package io.mqlab.report;

import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Tone;
import io.mqlab.result.Result;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Lays a summary out in GitHub's Markdown, in which no text can become a link or a mention. */
public final class MarkdownText {
  /** Well within a comment on a pull request, which holds 65,536. */
  private static final int MOST_CHARACTERS = 20_000;

  private static final int LONGEST_TEXT = 2000;
  private static final Pattern SIGNIFICANT =
      Pattern.compile(
          "[\\\\`*_\\[\\]<>|&~#$]|:(?=[/\\w])|(?<=www)\\.|^[-+=]|(?<=^\\d{1,9})[.)](?= )");
  private static final String CUT = "\nThe rest is in the run's `report.html`.\n";

  /** What the lines written last belong to. */
  private enum Block {
    NONE,
    LIST,
    CODE
  }

  private final StringBuilder out = new StringBuilder();
  private Block block = Block.NONE;

  private MarkdownText() {}

  /** The verdict comes first, wherever the summary has it. */
  public static String of(Summary summary, Result result) {
    MarkdownText text = new MarkdownText();
    Summary.Opening opening =
        summary.parts.stream()
            .filter(Summary.Opening.class::isInstance)
            .map(Summary.Opening.class::cast)
            .findFirst()
            .orElse(new Summary.Opening(Heading.of(result.verdict()), ""));
    text.paragraph("### mqlab: " + opening.heading().word());
    text.paragraph(escaped(opening.reason()));
    for (Summary.Part part : summary.parts) {
      text.add(part);
    }
    text.begin(Block.NONE);
    String all = text.out.toString().stripTrailing() + "\n";
    return all.length() <= MOST_CHARACTERS
        ? all
        : all.substring(0, all.lastIndexOf('\n', MOST_CHARACTERS) + 1) + CUT;
  }

  private void add(Summary.Part part) {
    if (part instanceof Summary.Row row) {
      add(row);
    } else if (part instanceof Summary.Line line) {
      paragraph(escaped(line.text()));
    } else if (part instanceof Summary.Figures figures && figures.table().hasRows()) {
      paragraph(table(figures.table()));
    }
  }

  private void add(Summary.Row row) {
    String lead = row.label().isEmpty() ? "  - " : "- **" + row.label() + ":** ";
    switch (row.kind()) {
      case PROSE -> {
        lead = block == Block.LIST ? lead : lead.stripLeading();
        begin(Block.LIST);
        out.append(lead).append(escaped(row.text())).append('\n');
      }
      case COMMAND -> {
        begin(Block.LIST);
        out.append(lead).append(code(row.text())).append('\n');
      }
      case ALIGNED -> {
        begin(Block.CODE);
        out.append(StringUtils.rightPad(row.label(), 8) + PlainText.line(row.text()) + "\n");
      }
      case PATH -> {}
    }
  }

  private void paragraph(String text) {
    if (!text.isEmpty()) {
      begin(Block.NONE);
      out.append(text).append("\n\n");
    }
  }

  private void begin(Block next) {
    if (next != block) {
      out.append(block == Block.CODE ? "```\n\n" : block == Block.LIST ? "\n" : "");
      out.append(next == Block.CODE ? "```text\n" : "");
      block = next;
    }
  }

  private static String table(Table table) {
    List<Table.Column> columns = table.columns();
    return Stream.concat(
            Stream.of(
                line(columns.stream().map(it -> escaped(it.title()))),
                line(columns.stream().map(it -> it.isNumber() ? "--:" : "---"))),
            table.body().stream().map(row -> line(row.stream().map(MarkdownText::cell))))
        .collect(Collectors.joining("\n"));
  }

  private static String cell(Table.Cell cell) {
    String text = escaped(cell.text());
    return cell.tone() == Tone.BAD && !text.isEmpty() ? "**" + text + "**" : text;
  }

  private static String line(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |"));
  }

  /** A span ends only at as many backticks as began it. */
  private static String code(String text) {
    String line = PlainText.line(text);
    int longest =
        Pattern.compile("`+")
            .matcher(line)
            .results()
            .mapToInt(it -> it.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(longest + 1);
    return fence + " " + line + " " + fence;
  }

  /** A backslash does not stop a mention, but an invisible space does. */
  private static String escaped(String text) {
    String line = StringUtils.abbreviate(PlainText.line(text).strip(), LONGEST_TEXT);
    return SIGNIFICANT.matcher(line).replaceAll("\\\\$0").replace("@", "@&#8203;");
  }
}
