package io.mqlab.report.compare;

import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.page.Chart.Tick;
import io.mqlab.report.page.FindingView;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.compare.TrendResult.Figure;
import io.mqlab.result.compare.TrendResult.Level;
import io.mqlab.result.compare.TrendResult.Line;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Like runs over time. {@code trend.mustache} reads the other methods. */
public record TrendView(TrendResult result, RunFolder folder) implements ResultView {
  private static final int MOST_LINES_PRINTED = 10;
  private static final int MOST_TICKS = 8;

  record Shown(Line line, List<String> charts) {
    String title() {
      int leftOut = (int) line.runs().stream().filter(run -> run.leftOut() != null).count();
      return "%s: %s from %s to %s%s"
          .formatted(
              line.name(),
              Words.count(line.runs().size(), "run"),
              day(line.runs().get(0)),
              day(line.runs().get(line.runs().size() - 1)),
              leftOut == 0 ? "" : ", of which the figures leave out " + leftOut);
    }

    String apart() {
      return Words.some(
          line.apart().entrySet().stream()
              .sorted(Comparator.comparing(it -> !it.getKey().startsWith("run.")))
              .map(it -> it.getKey().replaceFirst("^run\\.", "--") + "=" + it.getValue())
              .toList());
    }

    Table table() {
      return table(any -> true);
    }

    Table table(Predicate<Figure> which) {
      List<List<Cell>> rows = new ArrayList<>();
      line.figures().stream()
          .filter(which)
          .forEach(it -> it.levels().forEach(level -> rows.add(row(it, level))));
      return new Table(
          List.of(
              Column.name("figure"),
              Column.number("runs"),
              Column.number("mean"),
              Column.number("noise"),
              Column.number("shift"),
              Column.text("")),
          rows);
    }

    private static List<Cell> row(Figure figure, Level level) {
      Double shift = level.shift();
      boolean better = shift != null && shift > 0 == figure.metric().higherIsBetter();
      Tone tone =
          !figure.decides()
              ? Tone.QUIET
              : shift == null ? Tone.PLAIN : better ? Tone.GOOD : Tone.BAD;
      Stream<String> words =
          shift == null ? Stream.empty() : Stream.of(better ? "better" : "worse");
      return List.of(
          Cell.of(shift == null ? figure.metric().label() : ""),
          Cell.of((level.firstRun() + 1) + " to " + (level.lastRun() + 1)),
          Cell.of(FigureTable.format(figure.metric(), level.mean())),
          Cell.of(
              shift != null
                  ? ""
                  : figure.noise() == null ? "unknown" : Words.percent(figure.noise())),
          Cell.of(shift == null ? "" : Change.percent(shift), tone),
          Cell.of(
              Stream.of(
                      words,
                      figure.decides() ? Stream.<String>empty() : Stream.of("not judged"),
                      level.changed().stream())
                  .flatMap(it -> it)
                  .collect(Collectors.joining("; ")),
              tone));
    }

    List<CaseView.Run> runs() {
      return line.runs().stream()
          .map(
              it ->
                  CaseView.Run.of(
                      Phrases.moment(it.startedAt()), it.folder(), it.verdict(), it.leftOut()))
          .toList();
    }
  }

  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    for (Line line : result.lines().stream().limit(MOST_LINES_PRINTED).toList()) {
      Shown shown = new Shown(line, List.of());
      out.line(shown.title() + (line.apart().isEmpty() ? "" : " (" + shown.apart() + ")"));
      out.table(shown.table(Figure::decides));
    }
    if (result.lines().size() > MOST_LINES_PRINTED) {
      out.row("Lines", "The report has all " + Words.count(result.lines().size()) + ".");
    }
    result.findings().forEach(out::finding);
    out.row("Method", method());
    out.path("Report", folder.report());
  }

  @Override
  public Optional<String> page() {
    Map<String, Chart> charts = new LinkedHashMap<>();
    List<Shown> lines = new ArrayList<>();
    for (Line line : result.lines()) {
      List<Chart> own =
          line.figures().stream()
              .filter(it -> it.decides() && it.points().size() > 1)
              .map(it -> chart(line, it))
              .toList();
      lines.add(new Shown(line, ComparisonView.register(own, charts)));
    }
    List<FindingView> findings =
        result.findings().stream().map(it -> new FindingView(it, it.evidence())).toList();
    Map<String, Object> model =
        Map.of(
            "result",
            result,
            "method",
            method(),
            "lines",
            lines,
            "findings",
            findings,
            "hasFindings",
            !findings.isEmpty());
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()),
            result.name(),
            "trend.mustache",
            model,
            charts,
            List.of()));
  }

  private String method() {
    return "A shift is marked when it has lasted 3 runs, and is beyond both the noise and "
        + Change.exactPercent(result.threshold())
        + ".";
  }

  /** Runs are evenly spaced, whatever the time between them. */
  private static Chart chart(Line line, Figure figure) {
    List<TrendResult.Run> runs = line.runs();
    boolean oneDay = day(runs.get(0)).equals(day(runs.get(runs.size() - 1)));
    List<Tick> points = new ArrayList<>();
    List<Tick> ticks = new ArrayList<>();
    for (int at = -1; at <= runs.size(); at++) {
      boolean margin = at < 0 || at == runs.size();
      String moment = margin ? "" : Phrases.moment(runs.get(at).startedAt());
      points.add(new Tick(at, margin ? "" : "Run " + (at + 1) + ", " + moment));
      if (!margin && at % (1 + runs.size() / MOST_TICKS) == 0) {
        ticks.add(new Tick(at, oneDay ? StringUtils.substring(moment, 11, 16) : day(runs.get(at))));
      }
    }
    List<@Nullable Double> none = Collections.nCopies(points.size(), null);
    List<@Nullable Double> values = new ArrayList<>(none);
    List<@Nullable Double> shifts = new ArrayList<>(none);
    figure.points().forEach(it -> values.set(it.run() + 1, it.value()));
    List<Series> series = new ArrayList<>();
    series.add(new Series("first after a shift", "pink", Stroke.LARGE_DOTS, shifts));
    series.add(new Series("run", "blue", Stroke.DOTS, values));
    for (Level level : figure.levels()) {
      List<@Nullable Double> mean = new ArrayList<>(none);
      IntStream.rangeClosed(level.firstRun(), level.lastRun())
          .forEach(at -> mean.set(at + 1, level.mean()));
      series.add(new Series("level", "orange", Stroke.MARK, mean));
      if (level.shift() != null) {
        shifts.set(level.firstRun() + 1, values.get(level.firstRun() + 1));
      }
    }
    Metric metric = figure.metric();
    return new Chart.Curve(
        new Chart.Lines(
            StringUtils.capitalize(metric.label()),
            (metric.unit() == Metric.Unit.BYTE_RATE ? "bytes a second" : RunDots.unit(metric))
                + "; each run, and its level"
                + (figure.levels().size() > 1 ? "; a large dot marks a shift" : ""),
            metric.unit() == Metric.Unit.RATE ? Chart.Scale.RATE : Chart.Scale.NUMBER,
            150,
            series),
        points,
        ticks);
  }

  private static String day(TrendResult.Run run) {
    return StringUtils.substringBefore(run.startedAt(), 'T');
  }
}
