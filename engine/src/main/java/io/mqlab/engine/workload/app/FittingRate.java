package io.mqlab.engine.workload.app;

import io.mqlab.engine.record.app.AppLedger;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Times a burst of probes, to find a rate at which a slow application can catch up on a fault. */
final class FittingRate {
  private static final int BURST = 40;
  // The fastest such stretch counts, since a batch or a listing makes gaps that are no work.
  private static final int STRETCH = 15;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final double SHARE_OF_CAPACITY = 1.0 / 3;
  // Below this a fault would too seldom meet a message.
  private static final double LOWEST = 4;

  private FittingRate() {}

  /** Empty if the scenario's rate is to stand. */
  static OptionalDouble find(AppContext context, Feeder feeder) {
    if (!context.app().fitsRate()) {
      return OptionalDouble.empty();
    }
    AppLedger ledger = context.ledger();
    int from = ledger.size();
    IntStream.range(0, BURST).forEach(any -> feeder.probe());
    context.supervisor().await(LONGEST_WAIT, () -> seenMs(ledger, from).length > 2 * STRETCH);
    long[] times = seenMs(ledger, from);
    long fastestMs =
        IntStream.range(STRETCH, times.length)
            .mapToLong(it -> times[it] - times[it - STRETCH])
            .min()
            .orElse(0);
    double rate =
        Math.max(LOWEST, Math.floor(SHARE_OF_CAPACITY * STRETCH * 1000 / (double) fastestMs));
    return rate < context.workload().scenario().load().ratePerSecond().orElseThrow()
        ? OptionalDouble.of(rate)
        : OptionalDouble.empty();
  }

  private static long[] seenMs(AppLedger ledger, int from) {
    return IntStream.range(from, from + BURST)
        .filter(it -> ledger.has(it, AppLedger.Mark.SEEN))
        .mapToLong(ledger::seenMs)
        .sorted()
        .toArray();
  }
}
