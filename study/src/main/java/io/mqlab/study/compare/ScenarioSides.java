package io.mqlab.study.compare;

import io.mqlab.ability.Durability;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Estimate;
import io.mqlab.result.compare.Metric;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scenario's sides, the base first. */
record ScenarioSides(String name, List<VariantRuns> sides) {
  int decidingChanges(Criteria criteria) {
    return (int) measured().filter(metric -> decides(metric, criteria)).count()
        * (sides.size() - 1);
  }

  /**
   * The figures.
   *
   * @param errorRate for each change's interval
   * @param home the absolute path from which the comparison refers to its runs
   */
  Comparison.Case measure(Criteria criteria, double errorRate, Path home) {
    return new Comparison.Case(
        name,
        sides.stream().map(side -> describe(side, home)).toList(),
        measured().map(metric -> row(metric, criteria, errorRate)).toList(),
        Differences.among(sides));
  }

  /** The speed of verify would only have to be disowned, so it is left out. */
  Stream<Metric> measured() {
    boolean onlyVerify = sides.stream().allMatch(it -> it.verifies() || it.results().isEmpty());
    return Stream.of(Metric.values())
        .filter(metric -> !onlyVerify || metric.unit() == Metric.Unit.TIME)
        .filter(metric -> sides.stream().anyMatch(side -> !values(metric, side).isEmpty()));
  }

  boolean decides(Metric metric, Criteria criteria) {
    boolean usualInVerify =
        criteria.asked().isEmpty()
            && metric.unit() == Metric.Unit.TIME
            && sides.stream().anyMatch(VariantRuns::verifies);
    return (usualInVerify || criteria.deciding().contains(metric))
        && MetricValues.caveat(metric, sides).isEmpty();
  }

  private Row row(Metric metric, Criteria criteria, double errorRate) {
    List<Estimate> estimates = new ArrayList<>();
    for (VariantRuns side : sides) {
      List<Double> values = values(metric, side);
      estimates.add(
          isWhole(metric, side)
              ? new Estimate(
                  values,
                  Statistics.mean(values),
                  Statistics.interval(values).orElse(null),
                  estimates.isEmpty() ? null : change(metric, side, criteria, errorRate))
              : new Estimate(values, null, null, null));
    }
    Optional<String> caveat = MetricValues.caveat(metric, sides);
    return new Row(metric, decides(metric, criteria), caveat.orElse(null), estimates);
  }

  private @Nullable Change change(
      Metric metric, VariantRuns side, Criteria criteria, double errorRate) {
    VariantRuns base = sides.get(0);
    if (!isWhole(metric, base)) {
      return null;
    }
    return Statistics.change(
        values(metric, base),
        values(metric, side),
        errorRate,
        Math.max(MetricValues.resolution(metric, base), MetricValues.resolution(metric, side)),
        metric.higherIsBetter(),
        criteria.threshold());
  }

  /** A mean over only the runs that got as far as a figure would flatter. */
  private static boolean isWhole(Metric metric, VariantRuns side) {
    return !side.counted().isEmpty() && values(metric, side).size() == side.counted().size();
  }

  private static List<Double> values(Metric metric, VariantRuns side) {
    return side.counted().stream().flatMap(run -> MetricValues.of(metric, run).stream()).toList();
  }

  private Comparison.Side describe(VariantRuns side, Path home) {
    List<Comparison.Run> runs = new ArrayList<>();
    for (ComparedRun run : side.runs()) {
      String folder = home.relativize(run.folder().toAbsolutePath().normalize()).toString();
      Verdict verdict = run.result() == null ? null : run.verdict();
      runs.add(new Comparison.Run(folder, verdict, run.counts() ? null : run.why()));
    }
    boolean faults =
        sides.stream()
            .anyMatch(
                it ->
                    it.verifies()
                        || it.results().stream().anyMatch(run -> !run.faults().isEmpty()));
    return new Comparison.Side(
        side.label(),
        runs,
        faults ? side.safety() : null,
        side.promise().map(Durability.Promise::text).orElse(null));
  }
}
