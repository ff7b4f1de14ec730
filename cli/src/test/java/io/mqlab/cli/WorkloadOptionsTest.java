package io.mqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.engine.run.Runner;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.stress.Stress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which workloads and options are accepted, and when a plug-in's code may run. */
class WorkloadOptionsTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "target: kafka, queue",
    "target: etcd, register",
    "target: etcd://localhost:2379|workload: SET, set",
    "target: kafka|workload: transactions, transactions"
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
        "target: etcd|workload: queue; Choose from: register, set",
        "target: kafka|workload: transaction; Did you mean 'transactions'",
        "target: kafka|concurrency: 3; --producers and --consumers",
        "target: etcd|size: 1KiB; means nothing in the workload register",
        "target: etcd|content: json; means nothing in the workload register",
        "target: etcd|guarantee: ordered; means nothing for etcd",
        "target: etcd|set: {producer.acks: 1}; only client and broker settings",
        "target: etcd|set: {client.serialisable: true}; Did you mean 'serializable'",
        "target: etcd|set: {client.serializable: maybe}; must be true or false",
        "target: etcd|set: {broker.data-dir: /tmp}; cannot be set",
        "target: etcd|broker-version: 3.5.0; cannot fetch a chosen version",
        "target: etcd|rate: 1M; at most 1,000,000 operations",
        "target: etcd|workload: set|fault: kill-consumer; no client for kill-consumer",
        "target: etcd://user:secret@localhost; with no user or password",
        "target: kafka|workload: transactions|producers: 2; means nothing",
        "target: kafka|workload: transactions|guarantee: ordered; checks exactly-once",
        "target: kafka|workload: transactions|partitions: 1; give at least 3",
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

  @Test
  void onlyVerifyRunsAWorkloadOfOperations() {
    assertThatThrownBy(() -> check(ScenarioCommand.on(Mode.BENCH, "etcd")))
        .hasMessageContaining("runs under verify");
  }

  @Test
  void aFileRunsOnlyAJarThatTheUserHasNamedAndThatHasNotChangedSince() throws IOException {
    Path jar = jar("example.Missing");
    ScenarioDraft fromFile = file("target: mine|plugin: mine.jar");
    String loading = "cannot load the plug-in";
    String refusal = "name it with --plugin";

    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(refusal);
    assertThatThrownBy(
            () -> check(fromFile.with(Option.PLUGIN, new OptionValue(jar.toString(), "--plugin"))))
        .hasMessageContaining(loading);
    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(loading);
    jar("example.Other");
    assertThatThrownBy(() -> check(fromFile)).hasMessageContaining(refusal);
  }

  @Test
  void aFileThatIsNoPlugInIsRefusedWithTheCause() throws IOException {
    Map<Path, String> complaints =
        Map.of(
            folder.resolve("absent.jar"),
            "there is no such file",
            folder,
            "it is not a file",
            Files.writeString(folder.resolve("text.jar"), "text"),
            "is not a jar",
            jar("# none"),
            "is no plug-in");
    ScenarioDraft draft = file("target: mine");

    complaints.forEach(
        (jar, complaint) ->
            assertThatThrownBy(
                    () ->
                        check(
                            draft.with(Option.PLUGIN, new OptionValue(jar.toString(), "--plugin"))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint));
  }

  private Path jar(String provider) throws IOException {
    Path file = folder.resolve("mine.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Broker.class.getName()));
      jar.write(provider.getBytes(UTF_8));
    }
    return file;
  }

  private ScenarioDraft file(String lines) throws IOException {
    String text = ("mode: verify|" + lines).replace('|', '\n');
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  private ResolvedScenario check(ScenarioDraft draft) {
    Map<String, String> environment = Map.of("MQLAB_CACHE", folder.resolve("cache").toString());
    Runner runner =
        new Runner(environment, ChildMain.class, Stress::search, event -> {}, () -> false);
    ResolvedScenario resolved = runner.resolve(draft);
    runner.validate(resolved);
    return resolved;
  }
}
