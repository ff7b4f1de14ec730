package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which workloads there are, and which options mean something in each. */
class WorkloadOptionsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "target: mq, queue",
    "target: kv, register",
    "target: kv://localhost:2379|workload: SET, set"
  })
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
        "target: kv|workload: queue; Choose from: register, set",
        "target: mq|concurrency: 3; --producers and --consumers",
        "target: kv|size: 1KiB; means nothing in the workload register",
        "target: kv|content: json; means nothing in the workload register",
        "target: kv|guarantee: ordered; means nothing for kv",
        "target: kv|set: {producer.acks: 1}; only client and broker settings",
        "target: kv|rate: 1M; at most 1,000,000 operations",
        "target: kv|workload: set|fault: kill-consumer; no client for kill-consumer"
      })
  void whatMeansNothingIsRefused(String lines, String complaint) {
    assertThatThrownBy(() -> check(file(lines)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(complaint);
  }

  @Test
  void onlyVerifyRunsAWorkloadOfOperations() {
    assertThatThrownBy(() -> check(file("target: kv").with(Option.MODE, "bench")))
        .hasMessageContaining("runs under verify");
  }

  private ScenarioDraft file(String lines) throws IOException {
    String text = ("mode: verify|" + lines).replace('|', '\n');
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  private static ResolvedScenario check(ScenarioDraft draft) {
    return StandInBroker.resolve(draft, Map.of());
  }
}
