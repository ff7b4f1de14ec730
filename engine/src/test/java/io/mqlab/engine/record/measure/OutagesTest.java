package io.mqlab.engine.record.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutagesTest {
  private static final long MS = 1_000_000;

  private final OutageDetector gaps = new OutageDetector();

  @Test
  void aHealthyPartitionDoesNotHideOneThatIsDown() {
    for (long at = 0; at < 5000; at += 10) {
      gaps.acknowledged(0, 0, at * MS, at * MS, (at + 1) * MS);
    }
    gaps.acknowledged(0, 1, 1000 * MS, 1000 * MS, 5000 * MS);

    assertThat(gaps.takeLongest()).isEqualTo(new Outage(1000, 5000));
  }

  @Test
  void aPartitionToWhichNothingWasSentHadNoOutage() {
    gaps.acknowledged(0, 0, 0, 0, 2 * MS);
    gaps.acknowledged(0, 0, 9000 * MS, 9000 * MS, 9001 * MS);

    assertThat(gaps.takeLongest().millis()).isEqualTo(2);
  }

  @Test
  void timeOutsDoNotSplitAnOutage() {
    gaps.unacknowledged(0, 0, 1000 * MS, 6000 * MS);
    gaps.acknowledged(0, 0, 1020 * MS, 6001 * MS, 8000 * MS);

    assertThat(gaps.takeLongest()).isEqualTo(new Outage(1000, 8000));
  }

  @Test
  void anOutageThatNeverEndsIsCounted() {
    gaps.unacknowledged(0, -1, 1000 * MS, 6000 * MS);
    gaps.finish();

    assertThat(gaps.takeLongest()).isEqualTo(new Outage(1000, 6000));
  }

  @Test
  void aLatencyOfHoursIsKeptTrue() {
    SendMeter meter = new SendMeter();
    meter.acknowledged(0, 0, 1, 0, 0, Duration.ofHours(3).toNanos());
    MeasuredInterval interval = new MeasuredInterval();
    meter.moveTo(interval, true);

    assertThat(interval.latencies().publish().maxMs()).isBetween(10_800_000.0, 10_811_000.0);
  }
}
