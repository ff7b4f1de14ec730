package io.mqlab.result.compare;

import io.mqlab.api.Names;
import io.mqlab.check.Verdict;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a figure differs from the base's, as a share of it: -0.2 is a fifth lower.
 *
 * @param interval absent if a side has only one run
 */
public record Change(double share, @Nullable Range interval, Outcome outcome) {
  /** Where the interval lies, against no change and against the threshold. */
  public enum Outcome {
    BETTER(Verdict.PASS),
    /** No difference is shown, and a regression is ruled out. */
    NO_REGRESSION(Verdict.PASS),
    /** Worse, but by less than the threshold. */
    SLIGHTLY_WORSE(Verdict.PASS),
    /** Worse, and perhaps by more than the threshold. */
    WORSE(Verdict.UNKNOWN),
    CANNOT_TELL(Verdict.UNKNOWN),
    /** Worse by more than the threshold. */
    REGRESSION(Verdict.FAIL);

    private final Verdict verdict;

    Outcome(Verdict verdict) {
      this.verdict = verdict;
    }

    public Verdict verdict() {
      return verdict;
    }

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

  /** "+3.2%", "-20.0%". Two noisy runs can bound a change only absurdly far out. */
  public static String percent(double share) {
    return share >= 100
        ? "over +9,999%"
        : String.format(Locale.ROOT, share >= 1 ? "%+,.0f%%" : "%+.1f%%", share * 100);
  }
}
