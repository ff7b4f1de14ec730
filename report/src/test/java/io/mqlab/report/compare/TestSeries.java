package io.mqlab.report.compare;

import io.mqlab.report.run.TestRun;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Sample;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.HdrHistogram.Histogram;

/** Samples for a made-up run, in which each fault's outage stalls the sends. */
public record TestSeries(TestRun run) {
  public void writeTo(RunFolder folder) {
    Random random = new Random(1);
    try (SampleWriter series = folder.writeSamples()) {
      series.begin(Instant.EPOCH);
      long nextSendUs = 0;
      for (long start = 0; start < run.phases.endMs(); start += 500) {
        long now = start;
        boolean stalled =
            run.faults.stream()
                .anyMatch(
                    f ->
                        f.writeOutageMs() != null
                            && now >= f.startMs()
                            && now + 500 <= f.startMs() + f.writeOutageMs());
        Histogram publish = new Histogram(2);
        Histogram endToEnd = new Histogram(2);
        long untilUs = Math.min(start + 500, run.phases.loadEndMs()) * 1000;
        for (; !stalled && nextSendUs < untilUs; nextSendUs += 2_500) {
          long waited = Math.max(0, start * 1000 - nextSendUs);
          long micros = waited + (long) (3_000 * Math.exp(random.nextGaussian() * 0.6));
          publish.recordValue(micros);
          endToEnd.recordValue(micros + 1_000 + random.nextInt(3_000));
        }
        append(series, start, publish, endToEnd, random);
      }
    }
  }

  private void append(
      SampleWriter series, long start, Histogram publish, Histogram endToEnd, Random random) {
    boolean warm = start >= run.phases.warmupEndMs();
    boolean lost =
        run.losses.stream().anyMatch(l -> start + 250 > l.startMs() && start < l.endMs());
    Map<String, Double> readings = new LinkedHashMap<>();
    for (String gauge : run.gauges) {
      double level = gauge.startsWith("memory") ? 1.7e8 + start * 900 : 20;
      readings.put(gauge, level * (1 + random.nextDouble() * 0.2));
    }
    long count = publish.getTotalCount();
    boolean timesOut = !run.acknowledges && run.messages.attempted() != null;
    series.append(
        new Sample(
            start,
            start + 500,
            run.acknowledges ? count : 0,
            timesOut ? count : count > 1000 ? 60 : 0,
            0,
            run.receives && !lost ? count : 0,
            new Latencies(
                run.latency.publish() == null ? null : summary(publish),
                run.latency.endToEnd() == null || lost ? null : summary(endToEnd)),
            0,
            readings),
        !warm,
        run.latency.publish() == null ? new Histogram(3) : publish,
        run.latency.endToEnd() == null || lost ? new Histogram(3) : endToEnd);
  }

  private static Percentiles summary(Histogram micros) {
    return micros.getTotalCount() == 0
        ? null
        : new Percentiles(
            micros.getTotalCount(),
            micros.getMean() / 1000,
            micros.getValueAtPercentile(50) / 1000.0,
            micros.getValueAtPercentile(90) / 1000.0,
            micros.getValueAtPercentile(99) / 1000.0,
            micros.getValueAtPercentile(99.9) / 1000.0,
            micros.getValueAtPercentile(99.99) / 1000.0,
            micros.getMaxValue() / 1000.0);
  }
}
