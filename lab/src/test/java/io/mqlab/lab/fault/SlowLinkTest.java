package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.lab.SimulatedClock;
import io.mqlab.result.run.FaultRecord;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlowLinkTest {
  private final SimulatedCluster cluster = new SimulatedCluster(1, new SimulatedClock());

  @Test
  void itHoldsALinkToTheBandwidth() {
    FaultRecord fault = cluster.inject("slow-link", Map.of("bandwidth", "2KiB/s"), 1);

    assertThat(cluster.events).contains("limit n1 to 2048");
    assertThat(fault.description()).isEqualTo("n1 was held to 2.0 KiB a second");
    assertThat(fault.doubt()).isNull();
  }

  @Test
  void aLimitThatNoPacketReachedIsInDoubt() {
    cluster.rulesHaveEffect = false;

    assertThat(cluster.inject("slow-link", Map.of(), 1).doubt())
        .isEqualTo("it held up no packet of n1");
  }
}
