package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mqlab.api.broker.Finding;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.Sample;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class DriftTest {
  private static final long HOUR_MS = 3_600_000;

  @Test
  void flagsLatencyAndMemoryThatKeepRising() {
    assertThat(drift(time -> 10 + 20 * time, time -> 1e9 + 1e9 * time))
        .extracting(Finding::rule, Finding::subject)
        .containsExactly(tuple("latency-drift", "latency"), tuple("memory-drift", "n1"));
  }

  @Test
  void aBadPatchAndAHeapThatFillsOnceAreNotDrift() {
    assertThat(drift(time -> time > 0.9 ? 500 : 10, time -> Math.min(1e9, 2e8 + 4e9 * time)))
        .isEmpty();
  }

  @Test
  void aSawtoothIsNotDrift() {
    assertThat(drift(time -> 10, time -> 3e8 + 7e8 * (time * 50 % 1))).isEmpty();
  }

  private static List<Finding> drift(DoubleUnaryOperator p99Ms, DoubleUnaryOperator memory) {
    Drift drift = new Drift(new Phases(0, HOUR_MS, HOUR_MS));
    Random noise = new Random(1);
    for (long at = 0; at < HOUR_MS; at += 1000) {
      double time = (double) at / HOUR_MS;
      double p99 = p99Ms.applyAsDouble(time) * (0.8 + 0.4 * noise.nextDouble());
      Latencies latency = new Latencies(null, new Percentiles(1000, 1, 1, 1, p99, p99, p99, p99));
      drift.add(
          new Sample(
              at,
              at + 1000,
              1000,
              0,
              0,
              1000,
              latency,
              0,
              Map.of("memory.n1", memory.applyAsDouble(time))));
    }
    return drift.findings();
  }
}
