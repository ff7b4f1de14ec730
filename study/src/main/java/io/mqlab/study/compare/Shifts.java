package io.mqlab.study.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;

/**
 * Finds where a series of values moved to another level, by more than its noise. It works on
 * logarithms. The best division into levels proposes the places, and a test must bear each out.
 */
final class Shifts {
  /** Fewer runs may be one bad spell of the machine. */
  static final int SHORTEST_LEVEL = 3;

  static final int FEWEST_RUNS = 2 * SHORTEST_LEVEL;

  private static final int OUTLIER_WINDOW = 5;
  private static final double OUTLIER_DEVIATIONS = 3;

  /** Of the pairs of one run from each level, this share must differ the same way. */
  private static final double ORDERED = 0.9;

  /** Levels that were fitted to the runs take up part of the correlation between them. */
  private static final double HIDDEN_CORRELATION = 0.25;

  private static final double MOST_CORRELATION = 0.6;

  /** The values from {@code from} up to, and without, {@code to}. */
  record Stretch(int from, int to) {
    int size() {
      return to - from;
    }
  }

  private final double[] raw;
  private final double[] values;
  private final double errorRate;
  private final double least;
  private final List<Stretch> levels;

  /**
   * Finds the levels.
   *
   * @param errorRate the chance of marking a shift where there is none
   * @param threshold the least change that is marked, as a share
   */
  Shifts(List<Double> series, double errorRate, double threshold) {
    this.raw = series.stream().mapToDouble(Math::log).toArray();
    this.errorRate = errorRate;
    this.least = Math.log1p(threshold);
    if (raw.length < FEWEST_RUNS) {
      values = raw;
      levels = List.of(new Stretch(0, raw.length));
      return;
    }
    double deviation = deviationBetweenNeighbours();
    values = withoutOutliers(deviation);
    levels = bestDivision(deviation);
    mergeWhatIsNotBorneOut();
  }

  List<Stretch> levels() {
    return levels;
  }

  /** Geometric, and of the values as they were measured. */
  double mean(Stretch level) {
    return Math.exp(StatUtils.mean(raw, level.from(), level.size()));
  }

  /** The standard deviation within the levels, as a share. */
  double noise() {
    return Math.expm1(Math.sqrt(variance(raw)));
  }

  /** Whether the later level is above (1) or below (-1) the earlier, or neither is shown (0). */
  int direction(Stretch earlier, Stretch later) {
    return strength(earlier, later) < 1 ? 0 : (int) Math.signum(gap(earlier, later));
  }

  /**
   * By what share the newest value lies beyond the others in its level, or 0 if that is noise. It
   * may be the start of a shift.
   */
  double strayOfLatest() {
    if (raw.length < FEWEST_RUNS) {
      return 0;
    }
    Stretch level = levels.get(levels.size() - 1);
    // The one before it may belong to the same shift.
    int others = Math.max(SHORTEST_LEVEL - 1, level.size() - (SHORTEST_LEVEL - 1));
    double median = StatUtils.percentile(raw, level.from(), others, 50);
    // A few wild runs would widen the noise until it hid anything.
    double room = 3 * OUTLIER_DEVIATIONS * deviationBetweenNeighbours();
    double[] usual =
        Arrays.stream(raw, level.from(), level.from() + others)
            .filter(it -> Math.abs(it - median) <= room)
            .toArray();
    if (usual.length < 2) {
      return 0;
    }
    double gap = raw[raw.length - 1] - StatUtils.mean(usual);
    // So few runs tell too little of their own noise.
    boolean few = others < FEWEST_RUNS && levels.size() > 1;
    double variance =
        few
            ? variance(values)
            : Math.max(StatUtils.variance(usual), square(Statistics.LEAST_DEVIATION));
    double reach =
        Statistics.reach(
            variance * (1 + 1.0 / usual.length),
            few ? raw.length - levels.size() : usual.length - 1,
            errorRate);
    return Math.abs(gap) > Math.max(least, reach) ? Math.expm1(gap) : 0;
  }

  /** A shift changes only one of these differences, so their median tells the noise. */
  private double deviationBetweenNeighbours() {
    double[] steps =
        IntStream.range(1, raw.length).mapToDouble(at -> Math.abs(raw[at] - raw[at - 1])).toArray();
    // For normal noise, the median of such steps is 0.954 deviations.
    return Math.max(Statistics.LEAST_DEVIATION, StatUtils.percentile(steps, 50) / 0.954);
  }

  /** Hampel's filter, which keeps a step and pulls in one or two wild runs. */
  private double[] withoutOutliers(double deviation) {
    double[] kept = new double[raw.length];
    double room = OUTLIER_DEVIATIONS * deviation;
    for (int at = 0; at < raw.length; at++) {
      int from = Math.max(0, Math.min(at - OUTLIER_WINDOW / 2, raw.length - OUTLIER_WINDOW));
      double median = StatUtils.percentile(raw, from, OUTLIER_WINDOW, 50);
      kept[at] = Math.max(median - room, Math.min(median + room, raw[at]));
    }
    return kept;
  }

  /** The least sum of squares, with Schwarz's penalty for each level. */
  private List<Stretch> bestDivision(double deviation) {
    int count = values.length;
    double penalty = 2 * Math.log(count) * square(deviation);
    double[] cost = new double[count + 1];
    int[] start = new int[count + 1];
    for (int to = 1; to <= count; to++) {
      cost[to] = Double.POSITIVE_INFINITY;
      double sum = 0;
      double squares = 0;
      for (int from = to - 1; from >= 0; from--) {
        double value = values[from] - values[0];
        sum += value;
        squares += square(value);
        double total = cost[from] + squares - square(sum) / (to - from) + penalty;
        if (to - from >= SHORTEST_LEVEL && total < cost[to]) {
          cost[to] = total;
          start[to] = from;
        }
      }
    }
    List<Stretch> found = new ArrayList<>();
    for (int to = count; to > 0; to = start[to]) {
      found.add(0, new Stretch(start[to], to));
    }
    return found;
  }

  private void mergeWhatIsNotBorneOut() {
    while (levels.size() > 1) {
      List<Double> strengths =
          IntStream.range(1, levels.size())
              .mapToObj(at -> strength(levels.get(at - 1), levels.get(at)))
              .toList();
      double weakest = Collections.min(strengths);
      if (weakest >= 1) {
        return;
      }
      int at = strengths.indexOf(weakest);
      levels.set(at, new Stretch(levels.get(at).from(), levels.remove(at + 1).to()));
    }
  }

  /** From 1 on, the gap is a shift. Every place was a candidate, so the error rate is shared. */
  private double strength(Stretch earlier, Stretch later) {
    double gap = gap(earlier, later);
    double variance = variance(values) * (1.0 / earlier.size() + 1.0 / later.size());
    double reach =
        Statistics.reach(
            variance * spells(), values.length - levels.size(), errorRate / values.length);
    double strength = Math.abs(gap) / Math.max(least, reach);
    return strength < 1
            || (ordered(earlier, later, gap) >= ORDERED
                && unbroken(earlier, later)
                && unbroken(later, earlier))
        ? strength
        : 1 - 1 / (1 + strength);
  }

  /** A few wild runs with sound ones between them make no level, though the filter may say so. */
  private boolean unbroken(Stretch level, Stretch other) {
    double gap = gap(other, level);
    return level.size() > OUTLIER_WINDOW
        || IntStream.range(level.from(), level.to())
            .allMatch(at -> (raw[at] - centre(values, other)) / gap > 0.5);
  }

  private double gap(Stretch earlier, Stretch later) {
    return centre(values, later) - centre(values, earlier);
  }

  private double ordered(Stretch earlier, Stretch later, double gap) {
    long agreeing = 0;
    for (int before = earlier.from(); before < earlier.to(); before++) {
      for (int after = later.from(); after < later.to(); after++) {
        agreeing += (values[after] - values[before]) * gap > 0 ? 1 : 0;
      }
    }
    return (double) agreeing / earlier.size() / later.size();
  }

  /** A machine has good and bad spells, so neighbouring runs tell less than independent ones. */
  private double spells() {
    double[] residuals = residuals(values);
    double products =
        IntStream.range(1, residuals.length)
            .mapToDouble(at -> residuals[at] * residuals[at - 1])
            .sum();
    double seen = products <= 0 ? 0 : products / StatUtils.sumSq(residuals);
    double correlation = Math.min(MOST_CORRELATION, seen + HIDDEN_CORRELATION);
    return (1 + correlation) / (1 - correlation);
  }

  private double variance(double[] of) {
    return Math.max(
        square(Statistics.LEAST_DEVIATION),
        StatUtils.sumSq(residuals(of)) / Math.max(1, of.length - levels.size()));
  }

  private double[] residuals(double[] of) {
    double[] residuals = new double[of.length];
    for (Stretch level : levels) {
      double centre = centre(of, level);
      for (int at = level.from(); at < level.to(); at++) {
        residuals[at] = of[at] - centre;
      }
    }
    return residuals;
  }

  private static double centre(double[] of, Stretch level) {
    return StatUtils.mean(of, level.from(), level.size());
  }

  private static double square(double value) {
    return value * value;
  }
}
