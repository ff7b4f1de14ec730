package io.mqlab.study.compare;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.compare.TrendResult.Figure;
import io.mqlab.result.compare.TrendResult.Level;
import io.mqlab.result.compare.TrendResult.Line;
import io.mqlab.result.compare.TrendResult.Point;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.SeriesFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Judges a history: it fails while a figure stands at a worse level than it once had. */
public final class Trend {
  /** Lower than a comparison's, since a nightly job asks again each night. */
  private static final double ERROR_RATE = 0.01;

  private final RunHistory history;
  private final Criteria criteria;
  private final Path home;
  private final double errorRate;
  private final List<String> failures = new ArrayList<>();
  private final List<String> doubts = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Metric> judged = new ArrayList<>();
  private final Set<String> varying = new TreeSet<>();
  private Optional<Figure> noisiest = Optional.empty();

  private Trend(RunHistory history, Criteria criteria, Path home) {
    this.history = history;
    this.criteria = criteria;
    this.home = home.toAbsolutePath().normalize();
    long deciding =
        history.lines().stream()
            .filter(line -> line.counted().size() >= Shifts.FEWEST_RUNS)
            .map(Trend::alone)
            .mapToLong(it -> it.measured().filter(metric -> it.decides(metric, criteria)).count())
            .sum();
    this.errorRate = ERROR_RATE / (double) Math.max(1, deciding);
    List<Map<String, Object>> identities =
        history.lines().stream().map(it -> Differences.identity(newest(it))).toList();
    identities.forEach(it -> varying.addAll(it.keySet()));
    varying.removeIf(name -> identities.stream().map(it -> it.get(name)).distinct().count() == 1);
  }

  /** The result refers to runs by their paths from {@code home}. */
  public static TrendResult of(RunHistory history, Criteria criteria, Path home) {
    return new Trend(history, criteria, home).judge();
  }

  private TrendResult judge() {
    List<Line> lines = history.lines().stream().map(this::line).toList();
    if (!history.unfinished().isEmpty()) {
      doubts.add("The newest runs did not finish: " + Words.some(history.unfinished()) + ".");
    }
    List<String> unanswered = criteria.unanswered(judged);
    if (!unanswered.isEmpty()) {
      doubts.add(
          "No line of runs is long enough and has a measure of " + Words.some(unanswered) + ".");
    }
    Verdict verdict =
        !failures.isEmpty() ? Verdict.FAIL : doubts.isEmpty() ? Verdict.PASS : Verdict.UNKNOWN;
    List<String> sentences = new ArrayList<>(failures);
    sentences.addAll(doubts);
    if (verdict == Verdict.PASS) {
      sentences.add(
          (remarks.isEmpty()
                  ? "No figure has shifted by more than its noise"
                  : "No figure stands at a worse level than before")
              + noisiest
                  .map(
                      it ->
                          ", which is up to %s from run to run, in %s."
                              .formatted(Words.percent(noiseOf(it)), it.metric().label()))
                  .filter(any -> remarks.isEmpty())
                  .orElse("."));
    }
    sentences.addAll(remarks);
    sentences.addAll(notes);
    List<Finding> findings = new ArrayList<>();
    if (!history.passedOver().isEmpty()) {
      findings.add(
          new Finding(
              "folders-left-out",
              Finding.Severity.WARNING,
              Words.count(history.passedOver().size(), "folder"),
              history.passedOver().stream()
                  .limit(5)
                  .collect(Collectors.joining(" ", "Left out. ", "")),
              null));
    }
    return new TrendResult(
        TrendResult.FORMAT,
        TrendResult.MODE,
        verdict,
        sentences.stream().limit(12).collect(Collectors.joining(" ")),
        history.name(),
        criteria.threshold(),
        lines,
        findings);
  }

  private Line line(VariantRuns runs) {
    int place = history.lines().indexOf(runs);
    String name =
        runs.scenario()
            + (history.lines().stream().filter(it -> it.scenario().equals(runs.scenario())).count()
                    > 1
                ? " #" + (place + 1)
                : "");
    String lead = history.lines().size() > 1 ? "In " + name + ", " : "";
    boolean current = history.isCurrent(runs);
    if (current) {
      weighVerdicts(runs, lead);
    }
    int judgedBefore = judged.size();
    ScenarioSides alone = alone(runs);
    List<Figure> figures =
        alone
            .measured()
            .filter(metric -> MetricValues.caveat(metric, List.of(runs)).isEmpty())
            .map(metric -> figure(runs, metric, current && alone.decides(metric, criteria), lead))
            .toList();
    if (judged.size() == judgedBefore && current) {
      // A line that took over from another may hide a change. One beside it hides none.
      (place == 0 || history.succeedsAnother(runs) ? doubts : notes)
          .add(
              sentence(
                  lead
                      + (runs.counted().size() < Shifts.FEWEST_RUNS
                          ? "there are too few like runs to tell a shift from noise: %s, where it takes %s."
                              .formatted(runs.counted().size(), Shifts.FEWEST_RUNS)
                          : "the runs give no figure to judge.")));
    }
    Map<String, String> apart = Differences.shownIdentity(newest(runs));
    apart.keySet().retainAll(varying);
    return new Line(name, apart, runs.runs().stream().map(this::describe).toList(), figures);
  }

  private void weighVerdicts(VariantRuns line, String lead) {
    List<ComparedRun> runs = line.runs();
    ComparedRun latest = runs.get(runs.size() - 1);
    List<Integer> failed =
        IntStream.range(0, runs.size())
            .filter(at -> runs.get(at).verdict() == Verdict.FAIL)
            .boxed()
            .toList();
    if (latest.verdict() == Verdict.FAIL) {
      failures.add(sentence(lead + "the latest run failed: " + newest(line).reason()));
    } else if (!latest.counts()) {
      doubts.add(sentence(lead + "the latest run is left out, since " + latest.why()));
    } else if (!failed.isEmpty()) {
      int last = failed.get(failed.size() - 1);
      (last >= runs.size() - Shifts.SHORTEST_LEVEL ? doubts : notes)
          .add(
              sentence(
                  "%s%s of %s runs failed, the last of them run %s (%s)."
                      .formatted(
                          lead,
                          failed.size(),
                          runs.size(),
                          last + 1,
                          runs.get(last).folder().getFileName())));
    }
  }

  private Figure figure(VariantRuns line, Metric metric, boolean decides, String lead) {
    List<Point> points = new ArrayList<>();
    for (int at = 0; at < line.runs().size(); at++) {
      int run = at;
      if (line.runs().get(at).counts()) {
        MetricValues.of(metric, result(line, at)).ifPresent(it -> points.add(new Point(run, it)));
      }
    }
    double threshold = Math.max(criteria.threshold(), MetricValues.resolution(metric, line) - 1);
    List<List<Point>> sittings = sittings(line, points);
    Shifts shifts =
        new Shifts(
            sittings.stream()
                .map(it -> Statistics.mean(it.stream().map(Point::value).toList()))
                .toList(),
            errorRate,
            threshold);
    List<Level> levels = new ArrayList<>();
    for (Shifts.Stretch it : shifts.levels()) {
      int first = sittings.get(it.from()).get(0).run();
      List<Point> last = sittings.get(it.to() - 1);
      Optional<Level> before = levels.stream().reduce((earlier, later) -> later);
      levels.add(
          new Level(
              first,
              last.get(last.size() - 1).run(),
              shifts.mean(it),
              before.map(level -> shifts.mean(it) / level.mean() - 1).orElse(null),
              before
                  .map(
                      level ->
                          Differences.ofEnvironment(
                              result(line, level.lastRun()), result(line, first)))
                  .orElse(List.of())));
    }
    boolean enough = points.size() >= Shifts.FEWEST_RUNS;
    Figure figure = new Figure(metric, decides, points, levels, enough ? shifts.noise() : null);
    if (decides && enough) {
      weigh(figure, shifts, line, lead + metric.label());
    }
    return figure;
  }

  /**
   * The repeats of one series share that night's state of the machine, so they count as one, once
   * there are series enough.
   */
  private static List<List<Point>> sittings(VariantRuns line, List<Point> points) {
    Map<Path, List<Point>> bySeries = new LinkedHashMap<>();
    for (Point point : points) {
      Path run = line.runs().get(point.run()).folder().toAbsolutePath().normalize();
      Path above = Objects.requireNonNullElse(run.getParent(), run);
      bySeries
          .computeIfAbsent(
              new SeriesFolder(above).holdsSeries() ? above : run, any -> new ArrayList<>())
          .add(point);
    }
    return bySeries.size() >= Shifts.FEWEST_RUNS
        ? List.copyOf(bySeries.values())
        : points.stream().map(List::of).toList();
  }

  private void weigh(Figure figure, Shifts shifts, VariantRuns line, String subject) {
    judged.add(figure.metric());
    noisiest = noisiest.filter(it -> noiseOf(it) > noiseOf(figure)).or(() -> Optional.of(figure));
    int worse = figure.metric().higherIsBetter() ? -1 : 1;
    int now = figure.levels().size() - 1;
    double mean = figure.levels().get(now).mean();
    Optional<Integer> better =
        IntStream.range(0, now)
            .filter(
                at -> shifts.direction(shifts.levels().get(at), shifts.levels().get(now)) == worse)
            .boxed()
            .reduce((earlier, later) -> later);
    Point latest = figure.points().get(figure.points().size() - 1);
    if (better.isPresent()) {
      failures.add(
          sentence(
              "%s has been worse since %s: %s."
                  .formatted(
                      subject,
                      runAt(line, figure.levels().get(better.get() + 1)),
                      Change.percent(mean / figure.levels().get(better.get()).mean() - 1))));
    } else if (shifts.strayOfLatest() * worse > 0) {
      doubts.add(
          sentence(
              "%s is %s in the latest run, which is beyond its noise. It takes %s runs to show a shift."
                  .formatted(
                      subject, Change.percent(shifts.strayOfLatest()), Shifts.SHORTEST_LEVEL)));
    } else if (latest.run() < line.runs().size() - 1
        && line.runs().get(line.runs().size() - 1).counts()) {
      doubts.add(sentence(subject + " was not measured in the latest run."));
    } else if (now > 0) {
      Level level = figure.levels().get(now);
      remarks.add(
          sentence(
              "%s has been better since %s: %s."
                  .formatted(
                      subject,
                      runAt(line, level),
                      Change.percent(Objects.requireNonNull(level.shift())))));
    }
  }

  private TrendResult.Run describe(ComparedRun run) {
    return new TrendResult.Run(
        home.relativize(run.folder().toAbsolutePath().normalize()).toString(),
        RunHistory.result(run).startedAt(),
        run.verdict(),
        run.counts() ? null : run.why());
  }

  private static String runAt(VariantRuns line, Level level) {
    return "run %s of %s (%s)"
        .formatted(
            level.firstRun() + 1,
            line.runs().size(),
            line.runs().get(level.firstRun()).folder().getFileName());
  }

  private static double noiseOf(Figure figure) {
    return Objects.requireNonNullElse(figure.noise(), 0.0);
  }

  private static String sentence(String text) {
    return StringUtils.capitalize(text);
  }

  private static ScenarioSides alone(VariantRuns line) {
    return new ScenarioSides(line.scenario(), List.of(line));
  }

  private static RunResult newest(VariantRuns line) {
    return result(line, line.runs().size() - 1);
  }

  private static RunResult result(VariantRuns line, int run) {
    return RunHistory.result(line.runs().get(run));
  }
}
