package io.mqlab.kafka;

import static io.mqlab.testsupport.Scenarios.flags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.omb.OmbWorkload;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kafka's driver files of the OpenMessaging Benchmark. */
class OpenMessagingTest {
  static final String WORKLOAD =
      """
      name: orders, by region
      topics: 3
      partitionsPerTopic: 1
      keyDistributor: "RANDOM_NANO"
      messageSize: 200
      useRandomizedPayloads: true
      randomBytesRatio: 0.7
      subscriptionsPerTopic: 2
      consumerPerSubscription: 1
      producersPerTopic: 2
      producerRate: 40000
      consumerBacklogSizeGB: 0
      testDurationMinutes: 7
      """;
  static final String DRIVER =
      """
      name: Ours
      driverClass: io.openmessaging.benchmark.driver.kafka.KafkaBenchmarkDriver
      replicationFactor: 3
      topicConfig: |
        min.insync.replicas=2
      commonConfig: |
        bootstrap.servers=PLAINTEXT://a.invalid:9093,b.invalid:9093
        # A comment.
        request.timeout.ms = 20000
      producerConfig: |
        linger.ms=3
      consumerConfig: |
        enable.auto.commit=false
        group.id=overwritten
      """;

  @TempDir Path folder;
  private String workload = WORKLOAD;
  private String driver = DRIVER;
  private final List<String> notes = new ArrayList<>();

  @Test
  void eachKeyKeepsItsMeaning() throws IOException {
    Scenario scenario = load().scenario();
    Load load = scenario.load();

    assertThat(scenario.name()).isEqualTo("orders, by region");
    assertThat(scenario.target()).hasToString("kafka://a.invalid:9093,b.invalid:9093");
    assertThat(scenario.topics()).isEqualTo(new Topics.Created(3, 1, OptionalInt.of(3)));
    assertThat(List.of(load.producers(), load.consumers(), load.groups(), load.keys()))
        .containsExactly(6, 3, 2, 10_000);
    assertThat(load.payload()).isEqualTo(new Payload.Generated(200, 0.3));
    assertThat(load.ratePerSecond()).hasValue(40_000);
    assertThat(load.duration()).hasValue(Duration.ofMinutes(7));
    assertThat(load.warmup()).hasMinutes(1);
    assertThat(scenario.settings().in(Scope.CLIENT))
        .isEqualTo(Map.of("request.timeout.ms", "20000"));
    assertThat(scenario.settings().in(Scope.CONSUMER))
        .containsOnlyKeys("enable.auto.commit", "partition.assignment.strategy");
    assertThat(notes).singleElement().asString().contains("every topic");
  }

  @Test
  void flagsScaleItDownAndFewerTopicsMeanFewerClients() throws IOException {
    workload = WORKLOAD.replace("topics: 3", "topics: 1000000");

    Scenario scenario =
        load("--topics=2", "--duration=5s", "--rate=100", "--target=kafka", "--replicas=1")
            .scenario();

    assertThat(scenario.load().producers()).isEqualTo(4);
    assertThat(scenario.load().warmup()).hasSeconds(5);
    assertThat(scenario.cluster().nodes()).isEqualTo(1);
    assertThat(scenario.settings().in(Scope.TOPIC)).containsEntry("min.insync.replicas", "1");
    assertThat(notes).anyMatch(note -> note.contains("lowered from 2 to 1"));
  }

  @Test
  void filesSavedOnWindowsMeanTheSame() throws IOException {
    Scenario clean = load("--seed=1").scenario();
    workload = "\ufeff" + WORKLOAD.replace("\n", "  \r\n");
    driver = "\ufeff" + DRIVER.replace("\n", "  \r\n");

    assertThat(load("--seed=1").scenario()).isEqualTo(clean);
  }

  @Test
  void aDriversPasswordIsNeitherPrintedNorSentToAStartedCluster() throws IOException {
    driver =
        DRIVER.replace("# A comment.", "sasl.jaas.config=Login required password=\"hunter22\";");

    assertThat(ScenarioFile.toYaml(load().draft()))
        .contains("sasl.jaas")
        .doesNotContain("hunter22");
    assertThat(load("--target=kafka").scenario().settings().in(Scope.CLIENT))
        .containsOnlyKeys("request.timeout.ms");
  }

  @Test
  void redpandasDriversAreKafkas() throws IOException {
    Scenario kafkas = load("--seed=1").scenario();
    for (String fork : List.of("redpanda.Redpanda", "redpanda.swarm.Redpanda")) {
      driver = DRIVER.replace("kafka.Kafka", fork);
      assertThat(load("--seed=1").scenario()).isEqualTo(kafkas);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          kafka.KafkaBenchmark | redpanda.tx.RedpandaBenchmark | d.yaml:2: this driverClass sends in transactions
          linger.ms=3          | lingr.ms=3           | d.yaml:10: producerConfig: unknown producer setting
          linger.ms=3          | transactional.id=x   | transactional.id cannot be set
          linger.ms=3          | bootstrap.servers=c.invalid | does not name one cluster
          """)
  void whatCannotBeHonouredIsRefusedByName(String from, String to, String message) {
    workload = WORKLOAD.replace(from, to);
    driver = DRIVER.replace(from, to);

    assertThatThrownBy(this::load)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  private ResolvedScenario load(String... flags) throws IOException {
    Path workloads = Files.createDirectories(folder.resolve("workloads/small"));
    ScenarioDraft draft =
        OmbWorkload.read(
            Files.writeString(workloads.resolve("w.yaml"), workload),
            OmbDriver.read(
                Files.writeString(folder.resolve("d.yaml"), driver), List.of(Scenarios.BROKER)),
            flags(flags),
            Map.of(),
            notes::add);
    return Scenarios.resolve(draft, Map.of());
  }
}
