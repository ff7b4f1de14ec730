package io.mqlab.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.testsupport.Scenarios;
import org.junit.jupiter.api.Test;

class StreamLayoutTest {
  @Test
  void theRelayCarriesAStreamOnlyOnOneNode() {
    assertThat(Scenarios.BROKER.relayObstacle(stream(1, 1))).isEmpty();
    assertThat(Scenarios.BROKER.relayObstacle(stream(3, 3))).get().asString().contains("stream");
  }

  @Test
  void replicasThatMightShareAZoneAreRefused() {
    assertThat(stream(4, 4).cluster().zones().count()).isEqualTo(4);
    assertThatThrownBy(() -> stream(6, 3)).hasMessageContaining("cannot be spread over zones");
  }

  private static Scenario stream(int nodes, int zones) {
    ScenarioDraft draft =
        Scenarios.flags(
            "--mode=bench",
            "--target=rabbitmq",
            "--set=queue.x-queue-type=stream",
            "--nodes=" + nodes);
    return Scenarios.check(zones > 1 ? draft.with(Option.ZONES, String.valueOf(zones)) : draft);
  }
}
