package io.mqlab.api.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Units;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** The time that data takes one way: {@code 15ms}, or with a jitter {@code 15ms+-2ms}. */
public record Delay(Duration mean, Duration jitter) {
  public static final Delay NONE = new Delay(Duration.ZERO, Duration.ZERO);
  private static final Duration LONGEST = Duration.ofMinutes(1);

  public static Delay parse(String text) {
    String[] parts = text.split("±|\\+/?-", 2);
    Delay delay =
        new Delay(
            Units.duration(parts[0].strip()),
            parts.length > 1 ? Units.duration(parts[1].strip()) : Duration.ZERO);
    if (delay.mean.compareTo(LONGEST) > 0) {
      throw new BadInputException("a delay may be at most 1 minute.");
    } else if (delay.jitter.compareTo(delay.mean) > 0) {
      throw new BadInputException("the jitter may be at most the delay, as in 15ms+-2ms.");
    }
    return delay;
  }

  public boolean any() {
    return !mean.isZero();
  }

  /** Drawn evenly from within the jitter. */
  public long drawNanos(RandomGenerator random) {
    return mean.toNanos() + random.nextLong(-jitter.toNanos(), jitter.toNanos() + 1);
  }

  /** As {@link #parse} reads it. */
  @Override
  public String toString() {
    return millis(mean) + (jitter.isZero() ? "" : "+-" + millis(jitter));
  }

  private static String millis(Duration time) {
    return BigDecimal.valueOf(time.toNanos(), 6).stripTrailingZeros().toPlainString() + "ms";
  }
}
