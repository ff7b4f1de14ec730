package io.mqlab.kafka.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Version;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.ClientRulesTest;
import io.mqlab.kafka.doctor.inspect.Absences;
import io.mqlab.kafka.doctor.inspect.ClusterDescriber;
import io.mqlab.kafka.doctor.inspect.KeyHashes;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.ToolCommands;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterRulesTest {
  private static final Pattern ENTRY =
      Pattern.compile("\"topic\": \"(\\w+)\", \"partition\": (\\d+), \"replicas\": \\[(.*)]");

  @Test
  void aHealthyBusyClusterHasNothingToReport() {
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(
                3,
                new TestSnapshots("a", 12).even(60_000),
                new TestSnapshots("b", 4).even(90_000),
                new TestSnapshots("idle", 1)));

    assertThat(found.findings()).isEmpty();
    assertThat(found.notChecked()).isEmpty();
  }

  @Test
  void aBusyTopicWithOnePartitionIsHotAndASlowOneIsNot() {
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(
                3,
                new TestSnapshots("-hot", 1).even(50_000),
                new TestSnapshots("b", 6).even(3000)));

    assertThat(TestSnapshots.heads(found)).containsExactly("warning hot-topic");
    assertThat(found.findings().get(0).command()).endsWith("--alter --topic=-hot --partitions 3");
    assertThat(heads(3, new TestSnapshots("slow", 1).even(100))).isEmpty();
    assertThat(
            heads(
                3,
                new TestSnapshots("a", 1).even(20_000),
                new TestSnapshots("b", 1).on(p -> List.of(2, 3, 1)).even(20_000),
                new TestSnapshots("c", 1).on(p -> List.of(3, 1, 2)).even(20_000)))
        .isEmpty();
  }

  @Test
  void aHotTopicWithEnoughPartitionsGetsAPlan() {
    Diagnosis found =
        Diagnosis.of(
            TestSnapshots.cluster(
                3,
                new TestSnapshots("hot", 6).on(p -> List.of(1)).even(50_000),
                new TestSnapshots("b", 6)),
            LoadRules.ALL);

    assertThat(TestSnapshots.heads(found)).containsExactly("warning hot-topic");
    assertThat(plan(found, "hot-topic").values().stream().map(it -> it.get(0)))
        .containsExactlyInAnyOrder(2, 2, 3, 3);
  }

  @Test
  void aHotKeyIsNotAlsoAHotTopic() {
    TestSnapshots skewed =
        new TestSnapshots("t", 6)
            .hashed(30_000, n -> n % 10 == 0 ? "k" + n : "whale", KeyHashes.Hash.MURMUR2);

    assertThat(heads(3, skewed)).containsExactly("warning key-skew");
  }

  @Test
  void severalTopicsOnOneBrokerAreNotBlamedOnOne() {
    assertThat(
            heads(
                3, new TestSnapshots("a", 1).even(20_000), new TestSnapshots("b", 1).even(20_000)))
        .containsExactly("warning uneven-brokers");
  }

  @Test
  void unevenDisksGetAPlanThatMovesBytes() {
    TestSnapshots[] topics =
        IntStream.range(0, 6)
            .mapToObj(
                n -> new TestSnapshots("t" + n, 1).on(p -> List.of(1)).holding(p -> 20L << 30))
            .toArray(TestSnapshots[]::new);
    topics[5] = new TestSnapshots("small", 3).holding(p -> 1000);
    Diagnosis found = Diagnosis.of(TestSnapshots.cluster(3, topics), LoadRules.ALL);

    assertThat(TestSnapshots.heads(found)).containsExactly("warning uneven-brokers");
    assertThat(plan(found, "uneven-brokers").values())
        .containsExactlyInAnyOrder(List.of(2), List.of(3), List.of(2));
  }

  @Test
  void anEmptyBrokerGetsItsShareOfReplicasAndLeaders() {
    Diagnosis found =
        TestSnapshots.diagnose(TestSnapshots.cluster(4, new TestSnapshots("t", 12).even(30_000)));

    assertThat(TestSnapshots.heads(found)).containsExactly("warning empty-broker");
    Collection<List<Integer>> moves = plan(found, "empty-broker").values();
    assertThat(moves).allMatch(it -> Set.copyOf(it).size() == 3);
    assertThat(moves).filteredOn(it -> it.contains(4)).hasSize(9);
    assertThat(moves).filteredOn(it -> it.get(0) == 4).hasSizeBetween(2, 4);
  }

  @Test
  void aPlanKeepsEachPartitionInAsManyRacks() {
    List<Snapshot.BrokerNode> racked =
        IntStream.rangeClosed(1, 4)
            .mapToObj(id -> new Snapshot.BrokerNode(id, "h" + id, "rack" + id % 3, false))
            .toList();

    assertThat(
            plan(
                    TestSnapshots.diagnose(
                        TestSnapshots.cluster(racked, List.of(), new TestSnapshots("t", 12))),
                    "empty-broker")
                .values())
        .isNotEmpty()
        .allMatch(it -> it.containsAll(List.of(2, 3)));
  }

  @Test
  void aBrokerIsNotEmptyByFaultIfThereIsLittleToHoldOrItIsCordoned() {
    List<Snapshot.BrokerNode> retiring = new ArrayList<>(TestSnapshots.brokers(3));
    retiring.add(new Snapshot.BrokerNode(4, "h", null, true));

    assertThat(heads(4, new TestSnapshots("t", 1))).isEmpty();
    assertThat(
            TestSnapshots.diagnose(
                    TestSnapshots.cluster(retiring, List.of(), new TestSnapshots("t", 12)))
                .findings())
        .isEmpty();
  }

  @Test
  void hiddenTopicsLeaveTheBalanceOfBrokersUnchecked() {
    Snapshot all = TestSnapshots.cluster(4, new TestSnapshots("t", 12));
    Diagnosis found =
        TestSnapshots.diagnose(
            new Snapshot(
                all.tools(),
                all.span(),
                all.brokers(),
                Absences.NONE,
                all.topics(),
                Observed.of(2),
                all.groups(),
                List.of(),
                TestSnapshots.NEWEST_FEATURES));

    assertThat(found.findings()).isEmpty();
    assertThat(found.checked()).doesNotContain("empty-broker", "leader-skew", "hot-topic");
  }

  @Test
  void replicasAreNotClearIfTopicsMayBeHidden() {
    Snapshot all = TestSnapshots.cluster(3, new TestSnapshots("t", 3));
    Snapshot some =
        new Snapshot(
            all.tools(),
            all.span(),
            all.brokers(),
            Absences.NONE,
            all.topics(),
            Observed.missing("No Describe."),
            all.groups(),
            List.of(),
            TestSnapshots.NEWEST_FEATURES);

    assertThat(TestSnapshots.diagnose(some).notChecked())
        .extracting(NotChecked::rule)
        .contains("offline-partitions", "under-min-isr", "under-replicated", "single-replica");
    assertThat(TestSnapshots.diagnose(all).notChecked()).isEmpty();
  }

  @Test
  void partitionsAreNotOfferedWhereTheyMayHarmOrCannotHelp() {
    for (TestSnapshots hot :
        List.of(
            new TestSnapshots("t", 1).even(50_000).set("cleanup.policy", "compact,delete"),
            new TestSnapshots("t", 1).even(50_000).without("cleanup.policy"),
            new TestSnapshots("app-store-changelog", 1).even(50_000),
            new TestSnapshots("app-join-repartition", 1).even(50_000),
            new TestSnapshots("t", 1).on(p -> List.of(1)).holding(p -> 20L << 30))) {
      Diagnosis found =
          Diagnosis.of(TestSnapshots.cluster(3, hot, new TestSnapshots("b", 6)), LoadRules.ALL);

      assertThat(TestSnapshots.heads(found)).containsExactly("warning hot-topic");
      assertThat(found.findings().get(0).command()).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource({"3.6, 3, critical", "3.7, 3, info", "unknown, 3, warning", "3.6, 2,"})
  void fewerReplicasThanTheMinimumStopWritesOnlyOnOldBrokers(
      String version, String minimum, String severity) {
    Snapshot made =
        TestSnapshots.cluster(
            2,
            new TestSnapshots("t", 2).on(p -> List.of(1, 2)).set("min.insync.replicas", minimum));
    Snapshot cluster =
        new Snapshot(
            new ToolCommands("k", Version.parse(version), false),
            made.span(),
            made.brokers(),
            Absences.NONE,
            made.topics(),
            made.hiddenTopics(),
            made.groups(),
            List.of(),
            TestSnapshots.NEWEST_FEATURES);

    assertThat(TestSnapshots.heads(Diagnosis.of(cluster, ReplicaRules.ALL)))
        .isEqualTo(severity == null ? List.of() : List.of(severity + " under-min-isr"));
  }

  @Test
  void leadersThatMovedNeedAnElectionAndAreNoHotTopic() {
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(
                3, new TestSnapshots("t", 6).even(60_000).ledBy(2, List.of(1, 2, 3), true)));

    assertThat(TestSnapshots.heads(found)).containsExactly("warning leader-skew");
    assertThat(found.findings().get(0).command()).startsWith("kafka-leader-election.sh");
    assertThat(found.files()).isEmpty();
  }

  @Test
  void leadersThatWereAssignedUnevenlyNeedAPlanThatMovesNoData() {
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(3, new TestSnapshots("t", 9).on(p -> List.of(1, 2, 3))));

    assertThat(TestSnapshots.heads(found)).containsExactly("warning leader-skew");
    assertThat(plan(found, "leader-skew").values())
        .allMatch(it -> Set.copyOf(it).equals(Set.of(1, 2, 3)))
        .extracting(it -> it.get(0))
        .containsExactlyInAnyOrder(2, 2, 2, 3, 3, 3);
    assertThat(heads(3, new TestSnapshots("t", 3).on(p -> List.of(1, 2, 3)))).isEmpty();
    assertThat(
            heads(
                2,
                new TestSnapshots("t", 12).on(p -> List.of(1, 2)),
                new TestSnapshots("lone", 60).on(p -> List.of(1 + p % 2))))
        .contains("warning leader-skew");
  }

  @Test
  void commandsSuitTheVersion() {
    assertThat(new ToolCommands("k", Version.parse("2.3-IV1"), false).electPreferredLeaders())
        .startsWith("kafka-preferred-replica-election.sh");
    assertThat(new ToolCommands("k", Version.parse("3.9"), true).electPreferredLeaders())
        .contains("--admin.config");
    assertThat(new ToolCommands("k", Version.parse("4.2"), true).electPreferredLeaders())
        .contains("--command-config");
  }

  @Test
  void missingReplicasAreGradedAndAreNotLeaderSkew() {
    assertThat(heads(2, new TestSnapshots("t", 9).ledBy(1, List.of(1, 2), false)))
        .containsExactly("critical broker-down", "warning under-replicated");
    assertThat(heads(3, new TestSnapshots("t", 9).ledBy(1, List.of(1, 2), true)))
        .containsExactly("info under-replicated");
    assertThat(heads(1, new TestSnapshots("t", 9).ledBy(1, List.of(1), false)))
        .containsExactly(
            "critical broker-down",
            "critical broker-down",
            "critical under-min-isr",
            "warning under-replicated");
    assertThat(heads(3, new TestSnapshots("t", 9).ledBy(TopicSnapshot.NO_LEADER, List.of(), false)))
        .containsExactly("critical offline-partitions");
  }

  @Test
  void eachUnsafeSettingPointsToAnEntryOfTheCatalogue() {
    List<Snapshot.BrokerNode> oneRack =
        IntStream.rangeClosed(1, 3)
            .mapToObj(id -> new Snapshot.BrokerNode(id, "h" + id, "a", false))
            .toList();
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(
                oneRack,
                List.of(),
                new TestSnapshots("alone", 1).on(p -> List.of(1)).set("min.insync.replicas", "1"),
                new TestSnapshots("lax", 3).set("min.insync.replicas", "1"),
                new TestSnapshots("unclean", 3).set("unclean.leader.election.enable", "true")));

    assertThat(found.findings())
        .extracting(it -> it.rule() + ": " + it.subject())
        .containsExactlyInAnyOrder(
            "single-replica: topic alone",
            "min-insync-replicas: topic lax",
            "unclean-election: topic unclean",
            "shared-power: 2 topics");
    found.findings().forEach(ClientRulesTest::assertNamesAnEntry);
    assertThat(
            TestSnapshots.diagnose(
                    TestSnapshots.cluster(
                        oneRack, List.of(), new TestSnapshots("t", 3).set("flush.messages", "1")))
                .findings())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "30000, 100, 1, none, 0.9, small-batches",
    "3000, 100, 1, none, 0.9,",
    "30000, 100000, 1, lz4, 1,",
    "30000, 1000, 16, none, 0.4, no-compression",
    "30000, 1000, 16, none, 1,",
    "30000, 1000, 16, gzip, 1, gzip",
    "6000, 100, 16, gzip, 1,"
  })
  void batchesShowTheProducersSettings(
      int messages, int bytes, int inBatch, String codec, double squeezed, String rule) {
    assertThat(
            heads(
                3,
                new TestSnapshots("t", 3).even(messages).batches(bytes, inBatch, codec, squeezed)))
        .isEqualTo(rule == null ? List.of() : List.of("info " + rule));
  }

  @Test
  void withoutAQuorumNoBrokerIsFencedAndSilenceIsCritical() {
    Snapshot listed = TestSnapshots.cluster(3, new TestSnapshots("t", 9));
    Function<String, List<Finding>> told =
        why ->
            Rules.diagnose(
                    new Snapshot(
                        listed.tools(),
                        listed.span(),
                        listed.brokers(),
                        new Absences(List.of(), List.of(), List.of(2), Observed.missing(why)),
                        listed.topics(),
                        listed.hiddenTopics(),
                        listed.groups(),
                        List.of(),
                        listed.features()))
                .findings()
                .stream()
                .filter(it -> it.rule().endsWith("-down"))
                .toList();
    assertThat(told.apply("The cluster did not give the controllers' quorum in time."))
        .extracting(Finding::subject, it -> it.severity().toString())
        .containsExactly(tuple("broker 2", "critical"), tuple("the controllers", "critical"));
    assertThat(told.apply("There is no permission."))
        .extracting(Finding::subject, it -> it.severity().toString())
        .containsExactly(tuple("broker 2", "warning"));
  }

  @Test
  void aMissingBrokerIsCriticalAndIsTheCauseOfWhatFollows() {
    Diagnosis found =
        Rules.diagnose(
            TestSnapshots.cluster(2, new TestSnapshots("t", 9).ledBy(1, List.of(1, 2), false)));
    Diagnosis slow =
        Rules.diagnose(
            TestSnapshots.cluster(3, new TestSnapshots("t", 9).ledBy(1, List.of(1, 2), false)));

    assertThat(found.findings())
        .extracting(Finding::subject, Finding::cause)
        .containsExactly(tuple("broker 3", null), tuple("9 partitions", "broker-down"));
    assertThat(found.facts()).containsEntry("brokers", "2 of 3");
    assertThat(slow.findings())
        .extracting(Finding::rule, Finding::cause)
        .containsExactly(tuple("under-replicated", null));
    assertThat(slow.facts()).containsEntry("brokers", "3");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 40})
  void aFindingOnManyTopicsHasACommandForEach(int count) {
    Diagnosis found =
        Diagnosis.of(
            TestSnapshots.cluster(
                3,
                IntStream.range(0, count)
                    .mapToObj(n -> new TestSnapshots("t" + n, 1).set("min.insync.replicas", "1"))
                    .toArray(TestSnapshots[]::new)),
            TopicRules.CHOICES);
    String command = found.findings().get(0).command();
    String all = count > 5 ? found.files().get(command.replace("bash ", "")) : command;

    IntStream.range(0, count).forEach(n -> assertThat(all).contains("--topic=t" + n + " "));
  }

  @Test
  void aSettingThatTheBrokerDoesNotUseIsNotTakenAtItsDefault() {
    Diagnosis found =
        TestSnapshots.diagnose(
            TestSnapshots.cluster(3, new TestSnapshots("t", 3).without("min.insync.replicas")));

    assertThat(found.findings()).isEmpty();
    assertThat(found.notChecked())
        .extracting(NotChecked::rule)
        .contains("min-insync-replicas", "under-min-isr");
    assertThat(ClusterDescriber.settingsUsedBy("redpanda.6f1d"))
        .doesNotContain("min.insync.replicas");
    assertThat(ClusterDescriber.settingsUsedBy("MkU3OEVBNTcwNTJENDM2Qk"))
        .contains("min.insync.replicas");
  }

  @ParameterizedTest
  @CsvSource({
    "remote.storage.enable, true, false",
    "cleanup.policy, compact, false",
    "remote.storage.enable, false, true"
  })
  void theDiskTellsAMessagesSizeOnlyIfItHoldsThemAll(String key, String value, boolean tells) {
    TestSnapshots topic = new TestSnapshots("t", 3).even(300).unreadable().set(key, value);

    assertThat(topic.topic().messageBytes().isPresent()).isEqualTo(tells);
    assertThat(TestSnapshots.diagnose(TestSnapshots.cluster(3, topic)).notChecked())
        .filteredOn(it -> it.rule().equals("hot-topic"))
        .hasSize(tells ? 0 : 1);
  }

  @Test
  void emptyKeysAreAHotKeyOnlyWhereTheyAreHashed() {
    Diagnosis hashed =
        Diagnosis.of(
            TestSnapshots.cluster(
                3, new TestSnapshots("t", 6).hashed(3000, n -> "", KeyHashes.Hash.MURMUR2)),
            PartitionRules.ALL);
    TestSnapshots sticky =
        new TestSnapshots("t", 3).sized(50).keyed(1000, n -> "", n -> n < 700 ? 0 : 1 + n % 2);

    assertThat(TestSnapshots.heads(hashed)).containsExactly("warning key-skew");
    assertThat(hashed.findings().get(0).evidence()).contains("The empty key");
    assertThat(hashed.findings().get(0).remedy()).startsWith("Send null");
    assertThat(Diagnosis.of(TestSnapshots.cluster(3, sticky), PartitionRules.ALL).findings())
        .isEmpty();
  }

  private static List<String> heads(int brokers, TestSnapshots... topics) {
    return TestSnapshots.heads(TestSnapshots.diagnose(TestSnapshots.cluster(brokers, topics)));
  }

  private static Map<String, List<Integer>> plan(Diagnosis found, String rule) {
    return ENTRY
        .matcher(found.files().get("reassign-" + rule + ".json"))
        .results()
        .collect(
            Collectors.toMap(
                it -> it.group(1) + "-" + it.group(2),
                it -> Stream.of(it.group(3).split(", ")).map(Integer::valueOf).toList()));
  }
}
