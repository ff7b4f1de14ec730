package io.mqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.cli.run.ScenarioOptions;
import io.mqlab.engine.run.PlugIns;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.omb.OmbWorkload;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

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
  void aRateOfZeroIsASearchWhoseStepsAreNotMinutesLong() throws IOException {
    workload = WORKLOAD.replace("40000", "0");

    Scenario scenario = load().scenario();

    assertThat(scenario.mode()).isEqualTo(Mode.STRESS);
    assertThat(scenario.load().duration()).hasValue(Duration.ofSeconds(5));
  }

  @Test
  void aBacklogIsSharedAmongTheSubscriptions() throws IOException {
    workload = WORKLOAD.replace("SizeGB: 0", "SizeGB: 3");

    assertThat(load().scenario().load().backlogBytes()).hasValue(3L << 29);
    assertThat(load("--backlog=1MiB").scenario().load().backlogBytes()).hasValue(1 << 20);
  }

  @Test
  void thePayloadIsFoundAboveTheWorkloadAndMustBeOneWholeMessage() throws IOException {
    workload = WORKLOAD.replace("useRandomizedPayloads: true", "payloadFile: bodies/order.data");
    Path body = Files.createDirectory(folder.resolve("bodies")).resolve("order.data");

    assertThatThrownBy(this::load).hasMessageContaining("is not in the working folder");
    assertThat(load("--size=50").scenario().load().payload())
        .isEqualTo(new Payload.Generated(50, 0));
    Files.writeString(body, "x".repeat(199));
    assertThatThrownBy(this::load).hasMessageContaining("199 bytes, but messageSize is 200");
    Files.writeString(body, "x\n".repeat(100));
    assertThatThrownBy(this::load).hasMessageContaining("line break");
    Files.writeString(body, "x".repeat(200));
    assertThat(load().scenario().load().payload()).isEqualTo(new Payload.Lines(body));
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
  void aForksKeyIsNotedAndIgnored() throws IOException {
    driver = DRIVER + "reset: true\n";

    load();

    assertThat(notes).anyMatch(note -> note.contains("'reset' is ignored"));
  }

  @Test
  void aForksListsOverrideThePlainKeysIfTheyTreatAllTopicsAlike() throws IOException {
    workload = WORKLOAD + "partitionsPerTopicList: [8, 8, 8]\nproducersPerTopicList: [5, 5, 5]\n";
    workload += "consumerOnly: false\nexistingTopicList: []\n";
    Scenario scenario = load().scenario();

    assertThat(scenario.topics()).isEqualTo(new Topics.Created(3, 8, OptionalInt.of(3)));
    assertThat(scenario.load().producers()).isEqualTo(15);
  }

  @Test
  void aForksUnevenLoadIsRefusedByEachKeyUntilAFlagStandsIn() throws IOException {
    workload = WORKLOAD + "partitionsPerTopicList: [2, 8, 2]\nproducersPerTopicList: [3, 1, 1]\n";
    workload += "producerRateList:\n  - [1, 0, 100]\n  - [2, 0, 900]\n";

    assertThatThrownBy(this::load)
        .hasMessageContainingAll(
            "w.yaml:14: partitionsPerTopicList", "producersPerTopicList", "producerRateList");
    assertThat(load("--partitions=4", "--producers=5", "--rate=9").scenario().load().producers())
        .isEqualTo(5);
    assertThat(notes).anyMatch(note -> note.contains("producerRateList is not applied: --rate"));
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
          topics: 3            | topics: 600          | --producers): '1200' must be from 0 to 1,000
          PerTopic: 1          | PerTopic: 50000      | 100,000 partitions in all
          producerRate         | producerRat          | w.yaml:11: unknown key 'producerRat'. Did you mean
          messageSize: 200     | messageSize: lots    | w.yaml:5: messageSize: 'lots' is not a number
          messageSize: 200     | "# gone"             | needs 'messageSize'
          messageSize: 200     | topics: 2            | 'topics' is given twice
          Ratio: 0.7           | Ratio: 7             | must be from 0 to 1
          RANDOM_NANO          | ZIPF                 | unknown distributor 'ZIPF'
          kafka.KafkaBenchmark | pulsar.PulsarBenchmark | no plug-in for
          kafka.KafkaBenchmark | redpanda.tx.RedpandaBenchmark | d.yaml:2: this driverClass sends in transactions
          PerTopic: 2          | PerTopicList: [2, 2] | one number for each of the 'topics'
          consumerBacklogSizeGB: 0 | consumerOnly: true | consumerOnly stops the producers
          consumerBacklogSizeGB: 0 | partitionWeights: {3: 0.9} | 'partitionWeights'
          driverClass          | klass                | has no 'driverClass'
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
    String[] words = Stream.concat(Stream.of("run", "W"), Stream.of(flags)).toArray(String[]::new);
    CommandLine.ParseResult run = Main.commandLine().parseArgs(words).subcommand();
    ScenarioDraft draft =
        OmbWorkload.read(
            Files.writeString(workloads.resolve("w.yaml"), workload),
            OmbDriver.read(Files.writeString(folder.resolve("d.yaml"), driver), PlugIns.all()),
            ScenarioOptions.given(run.commandSpec()),
            Map.of(),
            notes::add);
    return Scenarios.check(draft, Map.of());
  }
}
