package io.mqlab.store.omb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.StandInBroker;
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

/** The OpenMessaging Benchmark's workload files, under any driver. */
class OmbWorkloadTest {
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
  static final String DRIVER = "name: Ours\ndriverClass: example.Driver\n";

  @TempDir Path folder;
  private String workload = WORKLOAD;
  private String driver = DRIVER;
  private final List<String> notes = new ArrayList<>();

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          topics: 3            | topics: 50001        | --producers): '100002' must be from 0 to 100,000
          PerTopic: 1          | PerTopic: 50000      | 100,000 partitions in all
          producerRate         | producerRat          | w.yaml:11: unknown key 'producerRat'. Did you mean
          messageSize: 200     | messageSize: lots    | w.yaml:5: messageSize: 'lots' is not a number
          messageSize: 200     | "# gone"             | needs 'messageSize'
          messageSize: 200     | topics: 2            | 'topics' is given twice
          Ratio: 0.7           | Ratio: 7             | must be from 0 to 1
          RANDOM_NANO          | ZIPF                 | unknown distributor 'ZIPF'
          example.Driver       | example.Other        | no plug-in for
          PerTopic: 2          | PerTopicList: [2, 2] | one number for each of the 'topics'
          consumerBacklogSizeGB: 0 | consumerOnly: true | consumerOnly stops the producers
          consumerBacklogSizeGB: 0 | partitionWeights: {3: 0.9} | 'partitionWeights'
          driverClass          | klass                | has no 'driverClass'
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
                Files.writeString(folder.resolve("d.yaml"), driver), List.of(StandInBroker.MQ)),
            flags(flags),
            Map.of(),
            notes::add);
    return StandInBroker.resolve(draft, Map.of());
  }

  private static ScenarioDraft flags(String... flags) {
    ScenarioDraft draft = ScenarioDraft.EMPTY;
    for (String flag : flags) {
      String[] parts = flag.substring(2).split("=", 2);
      draft = draft.with(Names.parse(Option.class, "flag", parts[0]), parts[1]);
    }
    return draft;
  }
}
