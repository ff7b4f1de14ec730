package io.mqlab.report.compare;

import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Side;
import io.mqlab.result.compare.Safety;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each side fared under faults, as rows with a cell for each. */
final class SafetyRows {
  private static final Cell NOT_MEASURED = Cell.of(Phrases.NOT_MEASURED, Tone.QUIET);

  private SafetyRows() {}

  static List<List<Cell>> of(Case scenario) {
    if (scenario.sides().stream().anyMatch(side -> side.safety() == null)) {
      return List.of();
    }
    Map<String, Function<Safety, Cell>> rows = new LinkedHashMap<>();
    rows.put("faults", it -> Cell.of(Words.count(it.faults())));
    rows.put("acknowledged", it -> count(it.acknowledged(), Tone.PLAIN));
    rows.put("lost", SafetyRows::lost);
    rows.put("erased after delivery", it -> count(it.erased(), Tone.BAD));
    rows.put("duplicated", it -> count(it.duplicated(), Tone.PLAIN));
    rows.put("write outage, median", it -> time(it.outagesMs(), 0.5));
    rows.put("write outage, worst", it -> time(it.outagesMs(), 1));
    rows.put("recovery, median", it -> recovery(it, 0.5));
    rows.put("recovery, worst", it -> recovery(it, 1));
    List<List<Cell>> body = new ArrayList<>();
    body.add(row("verdicts", scenario, SafetyRows::verdicts));
    rows.forEach(
        (name, cell) ->
            body.add(
                row(name, scenario, side -> cell.apply(Objects.requireNonNull(side.safety())))));
    body.removeIf(row -> row.stream().skip(1).allMatch(NOT_MEASURED::equals));
    return body;
  }

  static List<Cell> row(String name, Case scenario, Function<Side, Cell> cell) {
    return Stream.concat(Stream.of(Cell.of(name)), scenario.sides().stream().map(cell)).toList();
  }

  private static Cell verdicts(Side side) {
    Map<Verdict, Long> counts =
        side.runs().stream()
            .map(run -> Objects.requireNonNullElse(run.verdict(), Verdict.UNKNOWN))
            .collect(Collectors.groupingBy(it -> it, TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? Cell.of("not run", Tone.DOUBTFUL)
        : Cell.of(
            counts.entrySet().stream()
                .map(it -> it.getValue() + " " + it.getKey())
                .collect(Collectors.joining(", ")),
            Tone.of(counts.keySet().stream().reduce(Verdict.PASS, Verdict::and)));
  }

  /** A run that could not tell may have lost any number. */
  private static Cell lost(Safety safety) {
    long lost = Objects.requireNonNullElse(safety.lost(), 0L);
    if (safety.lossUnknown() == 0 || safety.acknowledged() == null) {
      return count(safety.lost(), Tone.BAD);
    }
    return lost > 0
        ? Cell.of("at least " + Words.count(lost), Tone.BAD)
        : Cell.of("unknown", Tone.DOUBTFUL);
  }

  private static Cell count(@Nullable Long count, Tone ifAny) {
    return count == null
        ? NOT_MEASURED
        : Cell.of(Words.count(count), count > 0 ? ifAny : Tone.PLAIN);
  }

  /** Of two in the middle, the longer. */
  private static Cell time(List<Long> sorted, double quantile) {
    return sorted.isEmpty()
        ? NOT_MEASURED
        : Cell.of(
            Words.length(
                sorted.get(Math.min(sorted.size() - 1, (int) (quantile * sorted.size())))));
  }

  /** A recovery that was never seen is longer than any that was. */
  private static Cell recovery(Safety safety, double quantile) {
    List<Long> seen = safety.recoveriesMs();
    int all = seen.size() + safety.unrecovered();
    int at = Math.min(all - 1, (int) (quantile * all));
    return all == 0
        ? NOT_MEASURED
        : at < seen.size()
            ? Cell.of(Words.length(seen.get(at)))
            : Cell.of("not seen (%s of %s)".formatted(safety.unrecovered(), all), Tone.BAD);
  }
}
