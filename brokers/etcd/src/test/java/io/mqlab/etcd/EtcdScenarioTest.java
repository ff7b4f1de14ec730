package io.mqlab.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What etcd's plug-in makes of scenarios, with no server. */
class EtcdScenarioTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"target: etcd, register", "target: etcd://localhost:2379|workload: SET, set"})
  void theWorkloadIsTheTargetsFirstAndTheSavedScenarioRepeats(String lines, String workload)
      throws IOException {
    ResolvedScenario first = check(file(lines));
    Path saved =
        Files.writeString(folder.resolve("saved.yaml"), ScenarioFile.toYaml(first.draft()));

    assertThat(first.scenario().workload()).isEqualTo(workload);
    assertThat(check(ScenarioFile.read(saved)).scenario()).isEqualTo(first.scenario());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "target: etcd|workload: queue; Choose from: register, set",
        "target: etcd|set: {client.serialisable: true}; Did you mean 'serializable'",
        "target: etcd|set: {client.serializable: maybe}; must be true or false",
        "target: etcd|set: {broker.data-dir: /tmp}; cannot be set",
        "target: etcd|broker-version: 3.5.0; cannot fetch a chosen version",
        "target: etcd://user:secret@localhost; with no user or password"
      })
  void whatMeansNothingIsRefused(String lines, String complaint) {
    assertThatThrownBy(() -> check(file(lines)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(complaint);
  }

  private ScenarioDraft file(String lines) throws IOException {
    String text = ("mode: verify|" + lines).replace('|', '\n');
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  private static ResolvedScenario check(ScenarioDraft draft) {
    return Scenarios.resolve(draft, Map.of());
  }
}
