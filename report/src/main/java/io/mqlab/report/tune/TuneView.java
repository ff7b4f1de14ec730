package io.mqlab.report.tune;

import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Chart.Series;
import io.mqlab.report.page.Chart.Stroke;
import io.mqlab.report.page.Chart.Tick;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Table;
import io.mqlab.report.page.Table.Cell;
import io.mqlab.report.page.Table.Column;
import io.mqlab.report.page.Tone;
import io.mqlab.result.study.TuneResult;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code tune} tried and found, as a page and as text. */
public record TuneView(TuneResult result, RunFolder folder) implements ResultView {
  @Override
  public Optional<String> page() {
    Map<String, Chart> charts =
        plotted().isEmpty() ? Map.of() : Map.of("candidates-chart", chart());
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()), "tune", "tune.mustache", this, charts, List.of()));
  }

  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    result.recommended().forEach((name, value) -> out.row("Change", name + "=" + value));
    out.row("Tried", Words.count(result.candidates().size(), "candidate"));
    if (!untried().isEmpty()) {
      out.row("Never tried", untried());
    }
    out.path("Settings", folder.path().resolve("producer.properties") + " and consumer.properties");
    out.path("Report", folder.report());
  }

  String rate() {
    return Words.rate(result.referencePerSecond());
  }

  String untried() {
    return String.join(", ", Objects.requireNonNullElse(result.untried(), List.<String>of()));
  }

  /** The runs whose means the verdict quotes. */
  @Nullable Table confirmation() {
    TuneResult.Confirmation runs = result.confirmation();
    if (runs == null) {
      return null;
    }
    return new Table(
        List.of(
            Column.name("Pair"),
            Column.number("Starting settings"),
            Column.number("The search's winner")),
        IntStream.range(0, runs.winner().size())
            .mapToObj(
                at ->
                    List.of(
                        Cell.of(String.valueOf(at + 1)),
                        Cell.of(result.goal().format(runs.start().get(at))),
                        Cell.of(result.goal().format(runs.winner().get(at)))))
            .toList());
  }

  Table candidates() {
    return new Table(
        List.of(
            Column.text("Changes"),
            Column.number("Delivered, flat out"),
            Column.number("p99"),
            Column.number("Sent for each message")),
        result.candidates().stream().map(this::row).toList());
  }

  private List<Cell> row(Candidate it) {
    return List.of(
        Cell.of(it.label(), isChosen(it) ? Tone.GOOD : Tone.PLAIN)
            .withRemark(it.unfit() == null ? "" : "dropped: " + it.unfit(), Tone.DOUBTFUL),
        cell(it.deliveredPerSecond(), Words::rate),
        cell(it.p99Ms(), Words::latency),
        cell(it.wireBytesPerMessage(), Words::bytes));
  }

  private List<Candidate> plotted() {
    return result.candidates().stream()
        .filter(it -> it.deliveredPerSecond() != null && it.p99Ms() != null)
        .sorted(Comparator.comparingDouble(TuneView::delivered))
        .toList();
  }

  private Chart chart() {
    List<Candidate> plotted = plotted();
    double highest = Math.max(1, delivered(plotted.get(plotted.size() - 1)));
    double power = Math.pow(10, Math.floor(Math.log10(highest / 2)));
    double step = highest / power > 8 ? 2.5 * power : power;
    List<Tick> ticks =
        IntStream.rangeClosed(0, (int) (highest * 1.05 / step))
            .mapToObj(at -> new Tick(at * step, Words.rate(at * step)))
            .toList();
    // The two points without values give the dots room at the edges.
    List<Tick> points = new ArrayList<>(List.of(new Tick(0, "")));
    plotted.forEach(
        it -> points.add(new Tick(delivered(it), Words.rate(delivered(it)) + ": " + it.label())));
    points.add(new Tick(highest * 1.05, ""));
    Predicate<Candidate> start = it -> it.changes().isEmpty();
    List<Series> series =
        List.of(
            dots("recommended", "green", Stroke.LARGE_DOTS, start.negate().and(this::isChosen)),
            dots("start", "orange", Stroke.LARGE_DOTS, start),
            dots("candidate", "blue", Stroke.DOTS, start.or(this::isChosen).negate()));
    String subtitle =
        "p99 at %s, over what each delivers flat out;".formatted(rate())
            + " the large dots are the start and the recommendation";
    Chart.Lines lines =
        new Chart.Lines("Latency against throughput", subtitle, Chart.Scale.LATENCY, 260, series);
    return new Chart.Curve(lines, points, ticks);
  }

  private Series dots(String label, String colour, Stroke stroke, Predicate<Candidate> among) {
    List<@Nullable Double> values = new ArrayList<>();
    values.add(null);
    plotted().forEach(it -> values.add(among.test(it) ? it.p99Ms() : null));
    values.add(null);
    return new Series(label, colour, stroke, values);
  }

  private boolean isChosen(Candidate candidate) {
    return candidate.changes().equals(result.recommended())
        && (result.verdict() == Verdict.PASS || !candidate.changes().isEmpty());
  }

  private static double delivered(Candidate candidate) {
    return Objects.requireNonNull(candidate.deliveredPerSecond());
  }

  private static Cell cell(@Nullable Double figure, Function<Double, String> format) {
    return figure == null ? Cell.of("not measured", Tone.QUIET) : Cell.of(format.apply(figure));
  }
}
