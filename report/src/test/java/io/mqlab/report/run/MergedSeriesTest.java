package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.report.run.ChartPoint.Range;
import io.mqlab.report.run.ChartPoint.Worst;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Sample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergedSeriesTest {
  private final MergedSeries series = new MergedSeries();

  @ParameterizedTest
  @ValueSource(ints = {1, 1500, 1501, 3000, 3001, 86_400})
  void coversTheRunAndItsOneBadSecondInFewPoints(int seconds) {
    long bad = seconds / 3;
    for (long second = 0; second < seconds; second++) {
      long start = second * 1000;
      series.accept(
          second == bad
              ? sample(start, start + 1000, 1, 9_000)
              : sample(start, start + 1000, 100, 2));
    }

    List<ChartPoint> points = series.finish();

    assertThat(points).hasSizeBetween(Math.min(seconds, 751), 1500);
    assertThat(points.stream().mapToLong(ChartPoint::millis).sum()).isEqualTo(seconds * 1000L);
    assertThat(points.stream().mapToLong(point -> point.acknowledged().count()).sum())
        .isEqualTo(seconds * 100L - 99);
    ChartPoint worst = points.get((int) (bad / series.samplesPerPoint()));
    assertThat(worst.publish()).isEqualTo(new Worst(9_000, 9_000, 9_000));
    assertThat(worst.endToEnd()).isNull();
    assertThat(worst.acknowledged().perSecond().lowest()).isEqualTo(1);
    assertThat(worst.gauges().get("cpu").highest()).isEqualTo(9_000);
  }

  @Test
  void makesNoRateOfASliverAtTheEnd() {
    series.accept(sample(0, 998, 97, 2));
    series.accept(sample(998, 1000, 3, 2));

    assertThat(series.finish())
        .extracting(point -> point.acknowledged().perSecond())
        .containsExactly(new Range(100, 100));
  }

  private static Sample sample(long startMs, long endMs, long acknowledged, double ms) {
    Percentiles publish = new Percentiles(acknowledged, ms, ms, ms, ms, ms, ms, ms);
    return new Sample(
        startMs, endMs, acknowledged, 0, 0, 0, new Latencies(publish, null), 0, Map.of("cpu", ms));
  }
}
