package io.mqlab.rabbitmq.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Zones;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZonePlacementTest {
  @ParameterizedTest
  @CsvSource({
    "3, n1, n1 n4 n5, n1 n5 n3",
    "3, n4, n1 n4 n6, n4 n6 n2",
    "3, n1, n5 n6 n1, n1 n5 n6",
    "2, n1, n1 n3 n5, n1 n2 n3",
    "3, n2, n2, n2"
  })
  void theLeaderStaysAndFewOthersMove(int zones, String leader, String members, String wanted) {
    assertThat(
            ZonePlacement.choose(
                new Zones(zones, Delay.NONE, Delay.NONE),
                List.of("n1", "n2", "n3", "n4", "n5", "n6"),
                leader,
                List.of(members.split(" ", -1))))
        .containsExactlyInAnyOrder(wanted.split(" ", -1));
  }
}
