package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.LatencyBuckets;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressSpanTest {
  private static final Latencies LATENCY = TestRun.passing().latency;

  @Test
  void givesRatesForTheIntervalsLength() {
    assertThat(tick(12_000, 12_500, 500, 0, LATENCY))
        .isEqualTo(" 12.5 s warm-up  acked  1,000/s  recv  1,000/s  p99  3.81 s");
  }

  @Test
  void showsAStallAsNoLatencyAndCountsWhatWasNotAcknowledged() {
    assertThat(tick(0, 1_000, 0, 1_200, new Latencies(null, null)))
        .isEqualTo("  1.0 s warm-up  acked    0.0/s  recv    0.0/s  p99       -  unacked 1,200");
  }

  @Test
  void fitsTheFiguresOfALongFastRun() {
    assertThat(tick(86_399_000, 86_400_000, 1_234_567, 100_000, LATENCY))
        .hasSizeLessThanOrEqualTo(79)
        .contains("1234567/s")
        .endsWith("unacked 100000");
    assertThat(tick(0, 1, Long.MAX_VALUE, Long.MAX_VALUE, LATENCY)).hasSizeLessThanOrEqualTo(79);
  }

  @Test
  void doesNotSayAckedWhereNoAcknowledgementWasAskedFor() {
    Sample sample = new Sample(0, 1_000, 1_000, 2, 0, 900, LATENCY, 0, Map.of());
    Progress.Tick tick =
        new Progress.Tick(
            "load", sample, Progress.Success.SENT, LatencyBuckets.NONE, LatencyBuckets.NONE);

    assertThat(ProgressSpan.of(tick, 0).line(""))
        .isEqualTo("  1.0 s load     sent   1,000/s  recv    900/s  p99  3.81 s  errors 2");
  }

  private static String tick(
      long startMs, long endMs, long count, long unacked, Latencies latency) {
    Sample sample = new Sample(startMs, endMs, count, unacked, 0, count, latency, 0, Map.of());
    return ProgressSpan.of(
            new Progress.Tick(
                "warm-up",
                sample,
                Progress.Success.ACKNOWLEDGED,
                LatencyBuckets.NONE,
                LatencyBuckets.NONE),
            0)
        .line("");
  }
}
