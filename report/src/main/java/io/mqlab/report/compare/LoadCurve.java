package io.mqlab.report.compare;

import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.Sample;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's load on a grid of equal steps that other runs share. Steps beyond its load are gaps.
 *
 * @param p99Ms the worst of the samples in each step
 */
record LoadCurve(List<@Nullable Double> perSecond, List<@Nullable Double> p99Ms) {
  static LoadCurve of(
      RunFolder run, Phases phases, long stepMs, int steps, boolean received, boolean endToEnd) {
    int whole = (int) Math.min(steps, phases.loadEndMs() / stepMs);
    double[] counts = new double[whole];
    List<@Nullable Double> worst = new ArrayList<>(Collections.nCopies(steps, null));
    run.forEachSample(
        sample -> {
          spread(received ? sample.received() : sample.acknowledged(), sample, stepMs, counts);
          Percentiles latency = endToEnd ? sample.latency().endToEnd() : sample.latency().publish();
          int step = (int) ((sample.startMs() + sample.endMs()) / 2 / stepMs);
          if (latency != null && latency.count() > 0 && step < whole) {
            Double before = worst.get(step);
            worst.set(step, Math.max(latency.p99Ms(), before == null ? 0 : before));
          }
        });
    List<@Nullable Double> rates = new ArrayList<>(Collections.nCopies(steps, null));
    for (int step = 0; step < whole; step++) {
      rates.set(step, counts[step] * 1000 / (double) stepMs);
    }
    return new LoadCurve(rates, worst);
  }

  /** Samples do not end on the grid, so each step takes its share of a sample's messages. */
  private static void spread(long count, Sample sample, long stepMs, double[] counts) {
    long endMs = Math.max(sample.endMs(), sample.startMs() + 1);
    for (long step = sample.startMs() / stepMs;
        step < counts.length && step * stepMs < endMs;
        step++) {
      long overlap =
          Math.min(endMs, (step + 1) * stepMs) - Math.max(sample.startMs(), step * stepMs);
      counts[(int) step] += (double) count * (double) overlap / (double) (endMs - sample.startMs());
    }
  }
}
