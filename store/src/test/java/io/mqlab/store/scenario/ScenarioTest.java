package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.lab.fault.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From text to a scenario, with what holds for any broker. */
class ScenarioTest {
  private static final String HEAD = "mode: verify\ntarget: mq\n";
  private static final String URL_HEAD = "mode: bench\ntarget: mq://localhost:9092\n";

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void verifyDefaultsToThreeNodesAndShortTimeouts() throws IOException {
    Scenario scenario = resolve(HEAD).scenario();

    assertThat(scenario.cluster().nodes()).isEqualTo(3);
    assertThat(scenario.cluster().timeouts()).isEqualTo(Timeouts.SHORT);
    assertThat(scenario.faults().kinds())
        .containsExactly(
            Faults.kind("partition-leader"), Faults.kind("kill-node"), Faults.kind("hammer-time"));
  }

  @ParameterizedTest
  @CsvSource({
    "verify,bridge,5",
    "verify,partition-majorities-ring,5",
    "bench,none,1",
    "bench,hammer-time,1",
    "bench,kill-leader,3"
  })
  void aFaultGetsTheNodesThatItNeeds(String mode, String fault, int nodes) throws IOException {
    assertThat(
            resolve("mode: " + mode + "\ntarget: mq\nfault: " + fault).scenario().cluster().nodes())
        .isEqualTo(nodes);
  }

  @SuppressWarnings("StringConcatToTextBlock") // The line ends are the point.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffmode: verify\r\n"
            + "target: mq\r\n\r\n"
            + "fault: [kill-node, bridge]  \r\n"
            + "set:\r\n"
            + "  producer.acks: 1\r\n",
        "# été\n"
            + "---\n"
            + "Mode: VERIFY\n"
            + "target: ' MQ '\n"
            + "fault:\n"
            + "  - Kill_Node\n"
            + "  - bridge\n"
            + "set:\n"
            + "  Producer:\n"
            + "    acks: '1'\n",
        "mode: verify\ntarget: mq\nfault: kill-node, bridge\nset:\n  - producer.acks = 1\n",
        "{\"mode\": \"verify\", \"target\": \"mq\", \"fault\": \"kill-node,bridge\", \"set\":"
            + " {\"producer.acks\": 1}}"
      })
  void aFileMeansTheSameHoweverItWasTyped(String text) throws IOException {
    Scenario scenario = resolve(text).scenario();

    assertThat(scenario.faults().kinds())
        .containsExactly(Faults.kind("kill-node"), Faults.kind("bridge"));
    assertThat(scenario.settings().in(Scope.PRODUCER)).isEqualTo(Map.of("acks", "1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          duraton: 5s | s.yaml:3: unknown key 'duraton'. Did you mean 'duration'?
          fault: partition-leeder | s.yaml:3: unknown fault 'partition-leeder'. Did you mean 'partition-leader'?
          set: {prodcer.acks: 1} | Did you mean 'producer'?
          set: {producer.acks: 1, Producer.acks: 0} | given twice
          mode: bench | s.yaml:3: 'mode' is given twice
          duration: 30 | s.yaml:3: '30' is not a duration
          duration: | s.yaml:3: 'duration' has no value
          nodes: 500 | must be from 1 to 9
          packet-loss: banana | s.yaml:3: 'banana' is not a number
          bandwidth: -3 | s.yaml:3: '-3'
          rate: 1M | a history of at most 1,000,000 messages
          size: 1GiB | must be from 1 B to 64.0 MiB
          rate: ${env:NOT_SET} | the environment variable NOT_SET is not set
          format: 2 | has format 2, which needs a newer mqlab
          name: [[[[[[[[[[[[a]]]]]]]]]]]] | Nesting Depth exceeded
          fault: external | 'external' is for your own cluster
          """)
  void aMistakeIsRefusedWithItsPlaceAndCause(String line, String message) {
    assertThatThrownBy(() -> resolve(HEAD + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fault: kill-node",
        "nodes: 3",
        "set: {broker.num.io.threads: 1}",
        "topic: t\nset: {topic.retention.ms: 1}"
      })
  void theUsersClusterIsNotChanged(String line) {
    assertThatThrownBy(() -> resolve(URL_HEAD + line)).isInstanceOf(BadInputException.class);
  }

  @Test
  void aSavedScenarioResolvesToTheSameRun() throws IOException {
    ResolvedScenario first =
        resolve(
            HEAD + "name: 'no: #1'\nslo: [p99<1s, publish.max<2s]\nset: {client.client.id: '010'}");

    Scenario again = resolve(ScenarioFile.toYaml(first.draft())).scenario();

    assertThat(again)
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*place")
        .isEqualTo(first.scenario());
  }

  @Test
  void secretsAreSavedOnlyAsReferences() throws IOException {
    environment.put("PW", "from-the-environment");
    ResolvedScenario resolved =
        resolve(
            URL_HEAD
                + """
                set:
                  client.ssl.key.password: typed-out
                  producer.sasl.jaas.config: M required username="a" password="in-the-text";
                  consumer.sasl.jaas.config: M required username="a" password="${env:PW}";
                """);

    assertThat(ScenarioFile.toYaml(resolved.draft()))
        .contains(
            "${env:MQLAB_CLIENT_SSL_KEY_PASSWORD}",
            "${env:MQLAB_PRODUCER_SASL_JAAS_CONFIG}",
            "password=\"${env:PW}\"")
        .doesNotContain("typed-out", "in-the-text", "from-the-environment");
    assertThat(resolved.secrets().scrub("typed-out, in-the-text, from-the-environment"))
        .isEqualTo("[hidden], [hidden], [hidden]");
  }

  @ParameterizedTest
  @CsvSource({
    "${env:WHO}:${env:PW}@h, ${env:WHO}:${env:PW}@h",
    "${env:WHO}:typed-out@h:5672, ${env:WHO}:${env:MQLAB_URL_PASSWORD}@h:5672",
    "me@example:a b@c@h, me@example:${env:MQLAB_URL_PASSWORD}@h"
  })
  void aUrlIsSavedWithAllButItsPassword(String typed, String saved) throws IOException {
    environment.putAll(Map.of("WHO", "app", "PW", "from-the-environment"));

    assertThat(ScenarioFile.toYaml(resolve("mode: bench\ntarget: mq://" + typed).draft()))
        .contains("target: mq://" + saved + "\n");
  }

  @Test
  void aSyntaxErrorDoesNotQuoteItsLine() {
    assertThatThrownBy(
            () -> resolve(URL_HEAD + "set:\n  client.ssl.key.password: \"hunter2\" oops\n"))
        .hasMessageContaining("s.yaml:4")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void flagsOverrideAFileAndDropWhatTheyRuleOut() throws IOException {
    ScenarioDraft flags =
        ScenarioDraft.EMPTY
            .with(Option.TARGET, new OptionValue("mq://h", "--target"))
            .withAssignment("queue.retention.ms=2", "--set");
    ScenarioDraft merged =
        read("mode: bench\ntarget: mq\nnodes: 5\nset: {topic.retention.ms: 1}").overriddenBy(flags);

    assertThat(StandInBroker.resolve(merged, environment).scenario().settings().in(Scope.TOPIC))
        .isEqualTo(Map.of("retention.ms", "2"));
  }

  @Test
  void aFlagForAllClientsOverridesAFilesSettingForOneKind() throws IOException {
    ScenarioDraft merged =
        read(HEAD + "set: {producer.acks: 1}")
            .overriddenBy(ScenarioDraft.EMPTY.withAssignment("client.acks=all", "--set"));

    assertThat(merged.settings()).containsOnlyKeys("client.acks");
  }

  private ResolvedScenario resolve(String text) throws IOException {
    return StandInBroker.resolve(read(text), environment);
  }

  @Test
  void aCatalogPartThatLacksItsFixIsRefusedWithItsLine() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("mine.yaml"), "mode: verify\ntarget: mq\ncatalog:\n  title: t\n");

    assertThatThrownBy(() -> CatalogEntry.read(file))
        .hasMessageContaining("mine.yaml:4")
        .hasMessageContaining("fix");
  }

  private ScenarioDraft read(String text) throws IOException {
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  @Test
  void anOptionsDefinitionGivesItsDefaultAndItsBoundsInAnyRun() throws IOException {
    assertThat(resolve(HEAD).get(Option.FAULT_OVERLAP, Long.class)).isEqualTo(1);
    environment.put("N", "2");
    assertThat(resolve(HEAD + "fault-overlap: ${env:N}").get(Option.FAULT_OVERLAP, Long.class))
        .isEqualTo(2);
    assertThatThrownBy(() -> Option.FAULT_OVERLAP.read("6")).hasMessageContaining("from 1 to 5");
    assertThat(Option.FAULT_OVERLAP.description()).endsWith("Default: 1.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"producers: 0", "consumers: 0", "messages: 2M"})
  void verifyTakesLessThanTheOptionAllows(String line) {
    assertThatThrownBy(() -> resolve(HEAD + line)).hasMessageContaining("s.yaml:3");
  }

  @Test
  void resolvingLeavesTheThreadsClassLoaderAlone() throws IOException {
    new JarOutputStream(Files.newOutputStream(folder.resolve("a.jar")), new Manifest()).close();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    assertThat(resolve(HEAD + "client-jar: a.jar").classes()).isNotSameAs(before);
    assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(before);
  }
}
