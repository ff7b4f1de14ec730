package io.mqlab.report.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.check.Verdict;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Range;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One scenario, as {@code compare.mustache} reads it.
 *
 * @param dots the ids of its small charts
 * @param overlays the ids of its wide ones
 */
record CaseView(FigureTable figures, List<String> dots, List<String> overlays) {
  private static final int BAR_WIDTH = 180;
  private static final int MOST_UNFOLDED = 12;

  record Line(List<Table.Placed> cells, boolean last, @Nullable Bar bar) {}

  /** A change and its interval, in pixels, over the stretch that would be a regression. */
  record Bar(Tone tone, long at, long from, long to, long beyondFrom, long beyondWidth) {}

  record Run(String side, String name, String link, String verdict, Tone tone, String leftOut) {
    static Run of(String side, String folder, @Nullable Verdict verdict, @Nullable String leftOut) {
      String path = URLEncoder.encode(folder, UTF_8).replace("+", "%20").replace("%2F", "/");
      return new Run(
          side,
          folder.replaceFirst("^(\\.\\./)+", ""),
          verdict == null ? "" : "./" + path + "/report.html",
          Objects.toString(verdict, "no result"),
          verdict == null ? Tone.DOUBTFUL : Tone.of(verdict),
          leftOut == null ? "" : "Left out: " + leftOut);
    }
  }

  boolean hasLines() {
    return !figures.scenario().rows().isEmpty();
  }

  /** Beneath a scorecard, the details start folded. */
  boolean open() {
    return !Scorecard.of(figures.comparison()).hasRows();
  }

  boolean fewDifferences() {
    return figures.scenario().differences().size() <= MOST_UNFOLDED;
  }

  boolean hasBars() {
    return figures.scenario().sides().size() > 1;
  }

  List<Line> lines() {
    List<FigureTable.Line> lines = figures.lines(figures.scenario().rows());
    double threshold = figures.comparison().threshold();
    // One scale for the table, wide enough for the changes that are judged. The rest is cut off.
    double reach =
        lines.stream()
            .filter(line -> line.row().decides())
            .map(FigureTable.Line::change)
            .filter(Objects::nonNull)
            .mapToDouble(change -> 1.6 * Math.abs(Math.log1p(change.share())))
            .reduce(Math.max(0.1, 3 * threshold), Math::max);
    List<Table.Row> rows = figures.table(lines).rows();
    List<Line> shown = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      FigureTable.Line line = lines.get(at);
      shown.add(new Line(rows.get(at).cells(), line.last(), bar(line, threshold, reach)));
    }
    return shown;
  }

  List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    for (Comparison.Side side : figures.scenario().sides()) {
      for (Comparison.Run run : side.runs()) {
        runs.add(Run.of(side.label(), run.folder(), run.verdict(), run.leftOut()));
      }
    }
    return runs;
  }

  private static @Nullable Bar bar(FigureTable.Line line, double threshold, double reach) {
    Change change = line.change();
    Range interval = change == null ? null : change.interval();
    if (change == null || interval == null || !change.bounded() || !line.row().decides()) {
      return null;
    }
    boolean lowIsBad = line.row().metric().higherIsBetter();
    long edge = pixel(lowIsBad ? -threshold : threshold, reach);
    return new Bar(
        line.tone(),
        pixel(change.share(), reach),
        pixel(interval.low(), reach),
        pixel(interval.high(), reach),
        lowIsBad ? 0 : edge,
        lowIsBad ? edge : BAR_WIDTH - edge);
  }

  private static long pixel(double share, double reach) {
    return Math.round(BAR_WIDTH / 2.0 * (1 + Math.max(-1, Math.min(1, Math.log1p(share) / reach))));
  }
}
