package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.result.run.Bottleneck;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BottlenecksTest {
  private static final int CORES = 4;

  @Test
  void aFullMachineIsBlamedOnWhoeverUsedMostOfIt() {
    assertThat(
            limit(
                Map.of("machine-cpu.here", 0.95, "cpu.n1", 0.6 * CORES, "cpu.mqlab", 0.3 * CORES)))
        .isEqualTo(Bottleneck.Resource.BROKER_CPU);
    assertThat(
            limit(
                Map.of("machine-cpu.here", 0.95, "cpu.n1", 0.3 * CORES, "cpu.mqlab", 0.6 * CORES)))
        .isEqualTo(Bottleneck.Resource.MQLAB);
    assertThat(
            limit(
                Map.of("machine-cpu.here", 0.95, "cpu.n1", 0.1 * CORES, "cpu.mqlab", 0.1 * CORES)))
        .isEqualTo(Bottleneck.Resource.UNKNOWN);
  }

  @Test
  void namesOnlyWhatWasSaturated() {
    assertThat(limit(Map.of("machine-cpu.here", 0.3, "disk-busy.here", 0.97)))
        .isEqualTo(Bottleneck.Resource.DISK);
    assertThat(limit(Map.of("machine-cpu.here", 0.3, "busiest-thread.mqlab", 0.97)))
        .isEqualTo(Bottleneck.Resource.MQLAB);
    assertThat(limit(Map.of("machine-cpu.here", 0.3, "machine-cpu.host:9999", 0.97)))
        .isEqualTo(Bottleneck.Resource.BROKER_CPU);
    assertThat(limit(Map.of("machine-cpu.here", 0.3, "throttle.producers", 800.0)))
        .isEqualTo(Bottleneck.Resource.QUOTA);
    assertThat(limit(Map.of("machine-cpu.here", 0.6, "disk-busy.here", 0.6, "cpu.n1", 0.5 * CORES)))
        .isEqualTo(Bottleneck.Resource.UNKNOWN);
    assertThat(Bottlenecks.in(Map.of(), CORES, true, true).resource())
        .isEqualTo(Bottleneck.Resource.CONSUMERS);
  }

  private static Bottleneck.Resource limit(Map<String, Double> readings) {
    return Bottlenecks.in(readings, CORES, true, false).resource();
  }
}
