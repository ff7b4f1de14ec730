package io.mqlab.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Kafka's plug-in makes of scenarios, with no broker. */
class KafkaScenarioTest {
  private static final String HEAD = "mode: verify\ntarget: kafka\n";
  private static final String URL_HEAD = "mode: bench\ntarget: kafka://localhost:9092\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          set: {producer.ackz: 1} | s.yaml:3: unknown producer setting 'ackz'. Did you mean 'acks'?
          set: {consumer.acks: 1} | s.yaml:3: unknown consumer setting 'acks'
          set: {topic.min.insync.replica: 1} | Did you mean 'min.insync.replicas'?
          set: {producer.acks: 2} | s.yaml:3: Invalid value 2 for configuration acks
          set: {producer.acks: 1, producer.enable.idempotence: true} | do not fit together
          set: {broker.listeners: 'PLAINTEXT://0.0.0.0:9092'} | broker.listeners cannot be set
          set: {broker.log.dirs: /home} | broker.log.dirs cannot be set
          set: {consumer.group.id: billing} | only in groups of its own
          """)
  void aMistakeIsRefusedWithItsPlaceAndCause(String line, String message) {
    assertThatThrownBy(() -> resolve(HEAD + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anApplicationsPropertiesMayHoldOtherLibrariesSettingsButNoTypos() throws IOException {
    Path file = folder.resolve("app.properties");
    Files.writeString(file, "\ufeffacks = 1 \r\ngroup.id=billing\r\nschema.registry.url=x\r\n");
    assertThat(
            resolve(URL_HEAD + "config: app.properties").scenario().settings().in(Scope.PRODUCER))
        .containsEntry("acks", "1");

    Files.writeString(file, "# comment\nsecurity.protocl=SSL\n");
    assertThatThrownBy(() -> resolve(URL_HEAD + "config: app.properties"))
        .hasMessageContaining("app.properties:2")
        .hasMessageContaining("Did you mean 'security.protocol'?");
  }

  @ParameterizedTest
  @CsvSource({"target: kafka, queue", "target: kafka|workload: transactions, transactions"})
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
        "target: kafka|workload: transaction; Did you mean 'transactions'",
        "target: kafka|workload: transactions|producers: 2; means nothing",
        "target: kafka|workload: transactions|guarantee: ordered; checks exactly-once",
        "target: kafka|workload: transactions|partitions: 1; give at least 2",
        "target: kafka|workload: transactions|concurrency: 2; at least 3",
        "target: kafka|workload: transactions|set: {consumer.commit.before.processing: true};"
            + " committed with the outputs",
        "target: kafka|workload: transactions|set: {producer.acks: 1}; producer.acks=all"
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

  private ResolvedScenario resolve(String text) throws IOException {
    return check(Scenarios.read(folder, text));
  }
}
