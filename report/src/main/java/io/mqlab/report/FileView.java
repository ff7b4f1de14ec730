package io.mqlab.report;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What became of the keys of a user's file. */
public record FileView(FileUse use) {
  private static final int MOST_NAMED = 12;
  private static final int MOST_ROWS = 1000;
  private static final int LONGEST_VALUE = 100;

  public static List<FileView> all(@Nullable List<FileUse> files) {
    return files == null ? List.of() : files.stream().map(FileView::new).toList();
  }

  public static void summarize(@Nullable List<FileUse> files, Summary out) {
    all(files).forEach(file -> file.summarize(out));
  }

  /** A line for each outcome and reason. */
  private void summarize(Summary out) {
    out.row("Settings", title());
    use.notes().forEach(note -> out.row("", note));
    Map<String, List<String>> groups = new LinkedHashMap<>();
    for (KeyUse key : use.keys().stream().sorted(Comparator.comparing(KeyUse::outcome)).toList()) {
      groups
          .computeIfAbsent(outcome(key) + reason(key), any -> new ArrayList<>())
          .add(key.outcome().inForce() ? inForce(key) : key.key());
    }
    groups.forEach((group, keys) -> out.row("", group + ": " + some(keys)));
  }

  private static String some(List<String> keys) {
    int more = keys.size() - MOST_NAMED;
    return keys.stream().limit(MOST_NAMED).distinct().collect(Collectors.joining(", "))
        + (more > 0 ? " and " + Words.count(more) + " more" : "");
  }

  /** A line for each key. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(title()));
    use.notes().forEach(note -> lines.add("  " + note));
    for (KeyUse key : use.keys()) {
      String as = key.outcome().inForce() ? ", " + inForce(key) : "";
      lines.add("  " + key.place() + " " + key.key() + ": " + outcome(key) + as + reason(key));
    }
    return lines.stream().map(PlainText::line).toList();
  }

  String title() {
    return use.file() + ", read as " + use.format();
  }

  String more() {
    return use.keys().size() > MOST_ROWS ? "Further keys are in result.json." : "";
  }

  Table table() {
    return new Table(
        List.of(
            Column.name("Line"),
            Column.text("Key"),
            Column.name("Outcome"),
            Column.text("In force, or why not")),
        use.keys().stream().limit(MOST_ROWS).map(FileView::row).toList());
  }

  private static List<Cell> row(KeyUse key) {
    boolean inForce = key.outcome().inForce();
    Tone tone = inForce ? Tone.PLAIN : Tone.QUIET;
    return List.of(
        Cell.of(key.place(), Tone.QUIET),
        Cell.of(key.key(), tone),
        Cell.of(outcome(key), tone),
        Cell.of(inForce ? inForce(key) : Objects.requireNonNullElse(key.why(), ""), tone));
  }

  private static String outcome(KeyUse key) {
    return key.outcome().toString().replace('-', ' ');
  }

  private static String reason(KeyUse key) {
    return key.why() == null ? "" : " (" + key.why() + ")";
  }

  private static String inForce(KeyUse key) {
    String value = key.value();
    return key.name() + (value == null || value.length() > LONGEST_VALUE ? "" : "=" + value);
  }
}
