package io.mqlab.result.compare;

import io.mqlab.api.Names;
import io.mqlab.api.Words;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a figure differs from the base's, as a share of it: -0.2 is a fifth lower.
 *
 * @param interval absent if a side has only one run
 * @param repeatsNeeded about how many runs of each side would decide, if these do not and some
 *     would
 */
public record Change(
    double share, @Nullable Range interval, Outcome outcome, @Nullable Integer repeatsNeeded) {

  /** Whether the interval is narrow enough to be worth printing. */
  public boolean bounded() {
    return interval != null && new Range(1 + interval.low(), 1 + interval.high()).telling();
  }

  /** Where the interval lies, against no change and against the threshold. */
  public enum Outcome {
    BETTER,
    /** No difference is shown, and a regression is ruled out. */
    NO_REGRESSION,
    /** Worse, but by less than the threshold. */
    SLIGHTLY_WORSE,
    /** Worse, and perhaps by more than the threshold. */
    WORSE,
    CANNOT_TELL,
    /** Worse by more than the threshold. */
    REGRESSION;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /** A threshold as it was typed: "5%", "2.5%". */
  public static String exactPercent(double share) {
    return BigDecimal.valueOf(Math.round(share * 1e6), 4).stripTrailingZeros().toPlainString()
        + "%";
  }

  /** "+3.2%", "-20.0%", and for a great rise "120 times". */
  public static String percent(double share) {
    return share >= 99
        ? Words.count(Math.round(1 + share)) + " times"
        : String.format(
            Locale.ROOT,
            share >= 1 ? "%+,.0f%%" : share < -0.99 ? "%+.2f%%" : "%+.1f%%",
            share * 100);
  }
}
