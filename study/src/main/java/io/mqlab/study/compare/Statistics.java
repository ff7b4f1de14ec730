package io.mqlab.study.compare;

import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Change.Outcome;
import io.mqlab.result.compare.Range;
import java.util.List;
import java.util.Optional;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.descriptive.StreamingStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Intervals over repeats, each run giving one value. They are taken on logarithms, since noise
 * multiplies: that makes a change a ratio, and tames the long right tail of latencies.
 */
public final class Statistics {
  public static final double ERROR_RATE = 0.05;
  // Histograms keep three digits. Runs that agree more closely do so by rounding.
  static final double LEAST_DEVIATION = 0.001;
  // Keeps an interval of two wild runs finite, for JSON.
  private static final double WIDEST_LOG = 20;

  private static final int MOST_REPEATS = 1000;

  private Statistics() {}

  public static double mean(List<Double> values) {
    return Math.exp(logs(values).getMean());
  }

  static Optional<Range> interval(List<Double> values) {
    if (values.size() < 2) {
      return Optional.empty();
    }
    StreamingStatistics logs = logs(values);
    double reach = reach(varianceOfMean(logs), values.size() - 1, ERROR_RATE);
    return Optional.of(
        new Range(Math.exp(logs.getMean() - reach), Math.exp(logs.getMean() + reach)));
  }

  /**
   * Welch's interval for the ratio of two geometric means.
   *
   * @param errorRate the chance that the interval misses the true change
   * @param resolution a ratio by which every run of a side may be out alike, so that repeats cannot
   *     show it; 1 for none
   */
  public static Change change(
      List<Double> base,
      List<Double> other,
      double errorRate,
      double resolution,
      boolean higherIsBetter,
      double threshold) {
    StreamingStatistics before = logs(base);
    StreamingStatistics after = logs(other);
    double shift = after.getMean() - before.getMean();
    int fewest = Math.min(base.size(), other.size());
    if (fewest < 2) {
      return new Change(Math.expm1(shift), null, Outcome.CANNOT_TELL, null);
    }
    double a = varianceOfMean(before);
    double b = varianceOfMean(after);
    double welch = (a + b) * (a + b) / (a * a / (base.size() - 1) + b * b / (other.size() - 1));
    // When two runs agree by luck, Welch's formula trusts them as much as the other side's twenty.
    double freedom = Math.min(welch, 2.0 * (fewest - 1));
    double reach = reach(a + b, freedom, errorRate) + Math.log(resolution);
    Range interval = new Range(Math.expm1(shift - reach), Math.expm1(shift + reach));
    Outcome outcome = outcome(interval, higherIsBetter, threshold);
    double room =
        Math.abs(Math.log1p(higherIsBetter ? -threshold : threshold) - shift)
            - Math.log(resolution);
    boolean undecided = outcome == Outcome.CANNOT_TELL || outcome == Outcome.WORSE;
    return new Change(
        Math.expm1(shift),
        interval,
        outcome,
        undecided
            ? repeatsNeeded(a * base.size() + b * other.size(), room, errorRate, fewest)
            : null);
  }

  /**
   * How many runs of each side bring the interval within so much of its middle, if the change and
   * the noise stay as they are. Null if no series could hold so many.
   */
  private static @Nullable Integer repeatsNeeded(
      double variance, double room, double errorRate, int have) {
    // Student's quantile is slow to find, and never below the normal one.
    double normal = new NormalDistribution().inverseCumulativeProbability(1 - errorRate / 2);
    for (int runs = have + 1; runs <= MOST_REPEATS; runs += Math.max(1, runs / 10)) {
      if (normal * Math.sqrt(variance / runs) < room
          && reach(variance / runs, 2.0 * (runs - 1), errorRate) < room) {
        return runs;
      }
    }
    return null;
  }

  /** How much worse the figure is, at least and at most. */
  static Range worsening(Range change, boolean higherIsBetter) {
    return higherIsBetter ? new Range(-change.high(), -change.low()) : change;
  }

  private static Outcome outcome(Range interval, boolean higherIsBetter, double threshold) {
    Range worsening = worsening(interval, higherIsBetter);
    if (worsening.low() > threshold) {
      return Outcome.REGRESSION;
    }
    if (worsening.high() < 0) {
      return Outcome.BETTER;
    }
    if (worsening.high() <= threshold) {
      return worsening.low() > 0 ? Outcome.SLIGHTLY_WORSE : Outcome.NO_REGRESSION;
    }
    return worsening.low() > 0 ? Outcome.WORSE : Outcome.CANNOT_TELL;
  }

  static double reach(double variance, double freedom, double errorRate) {
    double t = new TDistribution(freedom).inverseCumulativeProbability(1 - errorRate / 2);
    return Math.min(WIDEST_LOG, t * Math.sqrt(variance));
  }

  private static double varianceOfMean(StreamingStatistics logs) {
    return Math.max(logs.getVariance(), LEAST_DEVIATION * LEAST_DEVIATION) / (double) logs.getN();
  }

  private static StreamingStatistics logs(List<Double> values) {
    StreamingStatistics logs = new StreamingStatistics();
    values.forEach(value -> logs.addValue(Math.log(value)));
    return logs;
  }
}
