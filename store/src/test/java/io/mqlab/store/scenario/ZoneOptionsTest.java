package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Zones;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Zones and delays, from text to a checked scenario. A semicolon stands for a line's end. */
class ZoneOptionsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "mode: bench, 1, 0",
    "mode: bench; client-delay: 5ms, 1, 0",
    "mode: bench; zone-delay: 5ms, 3, 3",
    "mode: bench; zone-delay: 0, 3, 3",
    "mode: bench; zones: 4, 4, 4",
    "mode: verify; fault: kill-zone, 3, 3",
    "mode: verify; fault: partition-zone; nodes: 2, 2, 2"
  })
  void thereAreAsManyNodesAndZonesAsAreNeeded(String text, int nodes, int zones)
      throws IOException {
    Scenario scenario = resolve("target: mq;" + text);

    assertThat(scenario.cluster().nodes()).isEqualTo(nodes);
    assertThat(scenario.cluster().zones().count()).isEqualTo(zones);
  }

  @Test
  void brokersAndControllersAreEachDealtOutInTurn() throws IOException {
    Scenario scenario = resolve("target: mq; mode: verify; nodes: 4; controllers: 3; zones: 3");
    Zones zones = scenario.cluster().zones();

    assertThat(scenario.cluster().nodeNames())
        .map(it -> zones.of(it).orElseThrow())
        .containsExactly("z1", "z2", "z3", "z1", "z1", "z2", "z3");
  }

  @ParameterizedTest
  @CsvSource({
    "15ms, 15ms",
    "15ms+-2ms, 15ms+-2ms",
    "15 ms ± 2 ms, 15ms+-2ms",
    "1s +/- 500us, 1000ms+-0.5ms"
  })
  void aDelayTakesAJitter(String typed, String meant) throws IOException {
    assertThat(resolve("target: mq; mode: bench; zone-delay: " + typed).cluster().zones().between())
        .hasToString(meant);
  }

  @ParameterizedTest
  @CsvSource({"mq, 1ms, 200", "mq, 25ms, 32", "mq, 10s, 1", "kv, 25ms, 48"})
  void verifyAsksNoMoreThanItsClientsCanOffer(String target, String delay, double rate)
      throws IOException {
    assertThat(
            resolve("mode: verify; target: " + target + "; zone-delay: " + delay)
                .load()
                .ratePerSecond())
        .hasValue(rate);
  }

  @ParameterizedTest
  @CsvSource({
    "target: mq; zones: 4; nodes: 3, more zones than the 3 nodes",
    "target: mq; zones: 1; zone-delay: 5ms, needs at least 2",
    "target: mq; zone-delay: 5ms+-6ms, jitter may be at most",
    "target: mq; client-delay: 2m, at most 1 minute",
    "target: mq; client-delay: soon, soon",
    "target: mq; fault: delay; delay: 0, at least 1ms",
    "target: mq; timeline: at 1s kill-zone z4, unknown node 'z4'",
    "target: mq://a; zone-delay: 5ms, the target is a URL",
    "target: mq://a; hosts: a; fault: partition-zone, only for a cluster that mqlab starts"
  })
  void whatCannotBeIsRefused(String text, String why) {
    assertThatThrownBy(() -> resolve("mode: verify;" + text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(why);
  }

  private Scenario resolve(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("scenario.yaml"), text.replaceAll("; ?", "\n"));
    return StandInBroker.resolve(ScenarioFile.read(file), Map.of()).scenario();
  }
}
