package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.CommitTracker;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.RebalanceTracker;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagRulesTest {
  private static final Set<TopicPartition> OWNS = Set.of(new TopicPartition("t", 0));
  private static final Observed<GroupSnapshot.Unread> FRESH =
      Observed.of(new GroupSnapshot.Unread(20_000, 0, true, 20));
  private static final Observed<GroupSnapshot.Unread> OLD =
      Observed.of(new GroupSnapshot.Unread(20_000, 0, false, 600));

  /** One partition's end and commit, by the second. */
  private record Course(DoubleUnaryOperator end, DoubleUnaryOperator commit, double stableEnd) {
    Course(DoubleUnaryOperator end, DoubleUnaryOperator commit) {
      this(end, commit, Double.MAX_VALUE);
    }
  }

  @Test
  void consumersThatKeepUpAreNeverAWarningHoweverTheyCommit() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      double interval = List.of(0.1, 5.0, 30.0, 60.0).get(trial % 4);
      Course[] members = new Course[1 + random.nextInt(6)];
      for (int member = 0; member < members.length; member++) {
        double rate = 1 + random.nextInt(50_000);
        double phase = 100 + random.nextDouble() * interval;
        members[member] =
            new Course(
                t -> rate * (t + phase),
                t -> rate * (Math.floor((t + phase) / interval) * interval - 0.2));
      }
      // The timestamps are old, as when data is replayed.
      List<Finding> found = findings(group(OLD, members));

      assertThat(found).allMatch(it -> interval > 5 && it.severity() == INFO);
    }
  }

  @Test
  void aSlowConsumerIsGrowingEvenIfItCommitsOnlyEveryFiveSeconds() {
    Finding found = only(group(FRESH, new Course(t -> 5000 + 1000 * t, t -> 400 * everyFive(t))));

    assertThat(found.severity()).isEqualTo(WARNING);
    assertThat(found.evidence()).contains("growing", "reads 400/s while 1,000/s arrive");
  }

  @Test
  void aFastConsumerIsDrainingWithItsTimeToCatchUp() {
    Finding soon = only(group(FRESH, new Course(t -> 140_000 + 1000 * t, t -> 3000 * t)));
    Finding late = only(group(FRESH, new Course(t -> 9_000_000, t -> 1000 * t)));

    assertThat(soon.evidence()).contains("draining", "120,000 offsets", "about 60 s");
    assertThat(List.of(soon.severity(), late.severity())).containsExactly(INFO, WARNING);
  }

  @Test
  void aConstantDistanceHasNoTrend() {
    assertThat(only(group(FRESH, new Course(t -> 60_000 + 1000 * t, t -> 1000 * t))).evidence())
        .contains("no clear trend", "60 s of traffic");
  }

  @Test
  void aBurstAtTheEndIsNoWarning() {
    Course burst = new Course(t -> t < 9 ? 1000 + t : 50_000, t -> t < 9 ? 1000 + t : 1000 * t);

    assertThat(findings(group(FRESH, burst))).allMatch(it -> it.severity() == INFO);
  }

  @Test
  void oneStuckPartitionAmongHealthyOnesIsStalled() {
    Finding found =
        only(
            group(
                OLD,
                new Course(t -> 1000 * t, t -> 1000 * t),
                new Course(t -> 20_000 + 10 * t, t -> 0)));

    assertThat(found.severity()).isEqualTo(WARNING);
    assertThat(found.evidence())
        .startsWith(
            "It is stalled: about 20,000 messages wait in partition 1, the oldest for 10 min");
  }

  @Test
  void aDrainingPartitionHidesOnlyAStallThatIsNotSure() {
    Course draining = new Course(t -> 140_000 + 1000 * t, t -> 3000 * t);
    Course stuck = new Course(t -> 20_000, t -> 0);
    Finding found = only(group(OLD, draining, stuck));

    assertThat(found.severity()).isEqualTo(WARNING);
    assertThat(found.evidence()).startsWith("It is stalled:");
    assertThat(only(group(FRESH, draining, stuck)).evidence()).startsWith("The lag is draining");
  }

  @Test
  void anAssignedPartitionWithMessagesAndNoCommitIsNotChecked() {
    List<GroupSnapshot> groups =
        List.of(
            members(
                true,
                "range",
                List.of(OWNS, Set.of(new TopicPartition("t", 1))),
                group(FRESH, new Course(t -> 50, t -> 50)).topics()));
    Snapshot both =
        TestSnapshots.cluster(
            TestSnapshots.brokers(3), groups, new TestSnapshots("t", 3).even(150).past());
    Snapshot first =
        TestSnapshots.cluster(
            TestSnapshots.brokers(3), groups, new TestSnapshots("t", 3).keyless(50, n -> 0).past());

    assertThat(Diagnosis.of(both, LagRules.ALL).notChecked())
        .containsExactly(
            new NotChecked(
                "consumer-lag",
                "No offset is committed. This leaves out group g on partition t-1."));
    assertThat(Diagnosis.of(first, LagRules.ALL).notChecked()).isEmpty();
  }

  @Test
  void aGroupWithNoMembersIsStalledOnlyWhileMessagesArrive() {
    assertThat(only(deserted(new Course(t -> 500 + 100 * t, t -> 0))).severity())
        .isEqualTo(WARNING);
    assertThat(only(deserted(new Course(t -> 500, t -> 0))).severity()).isEqualTo(INFO);
    assertThat(findings(deserted(new Course(t -> 500, t -> 500)))).isEmpty();
  }

  @Test
  void offsetsWithNoMessagesBehindThemAreNotLag() {
    assertThat(
            findings(
                group(
                    Observed.of(new GroupSnapshot.Unread(0, 0, true, 0)),
                    new Course(t -> 5000, t -> 0))))
        .isEmpty();
    assertThat(findings(group(OLD, new Course(t -> 5000, t -> 4999)))).isEmpty();
  }

  @Test
  void whatCouldNotBeReadIsNotChecked() {
    Diagnosis found = diagnose(group(Observed.missing("No Read."), new Course(t -> 5000, t -> 0)));

    assertThat(found.findings()).isEmpty();
    assertThat(found.notChecked())
        .containsExactly(
            new NotChecked("consumer-lag", "No Read. This leaves out group g on topic t."));
  }

  @Test
  void commitsInATopicThatTheGroupHasLeftAreNotLag() {
    List<GroupSnapshot.Progress> stale = group(OLD, new Course(t -> 20_000, t -> 0)).topics();

    assertThat(findings(members(true, "range", List.of(Set.of(new TopicPartition("u", 0))), stale)))
        .isEmpty();
  }

  @Test
  void anOpenTransactionIsNamedAsTheCause() {
    Course heldBack = new Course(t -> 5000, t -> 100, 100);

    assertThat(only(group(held(4900), heldBack)).evidence()).contains("transaction", "4,900");
  }

  @Test
  void anOpenTransactionDoesNotHideADeadGroup() {
    Course behind = new Course(t -> 50_000 + 10 * t, t -> 100, 100);
    Finding found = only(members(false, "", List.of(), group(held(50_000), behind).topics()));

    assertThat(found.severity()).isEqualTo(WARNING);
    assertThat(found.evidence()).contains("stalled: 50,000 messages", "no members", "transaction");
  }

  @Test
  void consumersThatPickTheirOwnPartitionsAreNotTakenForDead() {
    Course behind = new Course(t -> 500 + 100 * t, t -> 100, 100);
    List<GroupSnapshot.Progress> topics = group(held(400), behind).topics();
    Finding found =
        only(
            new GroupSnapshot(
                "g", false, false, false, "", List.of(), GroupSnapshot.Rebalances.NONE, topics));

    assertThat(found.severity()).isEqualTo(INFO);
    assertThat(found.remedy()).contains("--duration").doesNotContain("delete");
  }

  @Test
  void aGroupThatReadsPastAnOpenTransactionIsNotBehind() {
    assertThat(findings(group(FRESH, new Course(t -> 5000 + 100 * t, t -> 5000 + 100 * t, 100))))
        .isEmpty();
  }

  @Test
  void moreConsumersAreAdvisedOnlyWhereOneHasSeveralPartitionsThatAreBehind() {
    Course slow = new Course(t -> 5000 + 1000 * t, t -> 400 * t);
    Course fine = new Course(t -> 10 * t, t -> 10 * t);
    List<Set<TopicPartition>> one =
        List.of(Set.of(new TopicPartition("t", 0), new TopicPartition("t", 1)));
    TestSnapshots skewed =
        new TestSnapshots("t", 2).keyless(10, n -> 1).keyed(9000, n -> "whale", n -> 0);
    Finding hot =
        TestSnapshots.diagnose(
                TestSnapshots.cluster(
                    TestSnapshots.brokers(3),
                    List.of(members(true, "range", one, group(FRESH, slow, fine).topics())),
                    skewed))
            .findings()
            .stream()
            .filter(it -> it.rule().equals("consumer-lag"))
            .findFirst()
            .orElseThrow();

    assertThat(hot.evidence()).contains("11,000 in partition 0");
    assertThat(hot.remedy()).startsWith("More consumers cannot help");
    assertThat(hot.cause()).isIn("key-skew", "uneven-partitions");
    Finding both = only(members(true, "range", one, group(FRESH, slow, slow).topics()));
    assertThat(both.remedy()).startsWith("Add consumers");
    assertThat(both.cause()).isNull();
  }

  @Test
  void aCommitBeyondTheEndIsFoundEvenOnceTheLogHasPassedIt() {
    assertThat(only(group(FRESH, new Course(t -> 100, t -> 5000))).evidence())
        .contains("offset 5,000 where partition 0 ended at 100");
    assertThat(
            only(group(
                    Observed.of(new GroupSnapshot.Unread(0, 0, true, 0)),
                    new Course(t -> 100 + 10 * t, t -> 150)))
                .rule())
        .isEqualTo("commit-beyond-end");
    assertThat(findings(group(FRESH, new Course(t -> 100, t -> 100)))).isEmpty();
  }

  /** Each letter is a poll: the number of members, or R for a rebalance under way. */
  @ParameterizedTest
  @CsvSource({
    "12121212121, warning",
    "1R1R1R1R1R1, warning",
    "RRRRRRRRRRR, warning",
    "12121111111, info",
    "1R2R3R4R555,",
    "54321111111,",
    "111RRRR1111,",
    "33333333333,"
  })
  void onlyRebalancesThatKeepComingAreFound(String polls, String severity) {
    RebalanceTracker tracker = new RebalanceTracker();
    Map<String, Set<TopicPartition>> members = Map.of();
    for (String poll : polls.split("", 0)) {
      if (!poll.equals("R")) {
        members =
            IntStream.range(0, Integer.parseInt(poll))
                .boxed()
                .collect(Collectors.toMap(it -> "m" + it, it -> OWNS));
      }
      tracker.add(new RebalanceTracker.Look(!poll.equals("R"), members, Optional.empty()));
    }
    GroupSnapshot group =
        new GroupSnapshot(
            "g", true, true, false, "range", List.of(OWNS), tracker.rebalances(), List.of());

    assertThat(TestSnapshots.heads(diagnose(group)))
        .isEqualTo(severity == null ? List.of() : List.of(severity + " frequent-rebalances"));
  }

  @ParameterizedTest
  @CsvSource({"true, group.remote.assignor=uniform", "false, partition.assignment.strategy="})
  void theAssignorIsSetAsTheGroupsProtocolAllows(boolean consumerProtocol, String setting) {
    GroupSnapshot group =
        new GroupSnapshot(
            "g",
            true,
            true,
            consumerProtocol,
            "range",
            List.of(OWNS, Set.of()),
            GroupSnapshot.Rebalances.NONE,
            List.of());

    assertThat(only(group).remedy()).contains(setting);
  }

  @ParameterizedTest
  @CsvSource({
    "7, true, range, warning",
    "7, false, range,",
    "7, true, stream,",
    "6, true, range, info",
    "6, true, uniform,"
  })
  void idleConsumersCountOnlyInASettledGroup(
      int members, boolean stable, String assignor, String severity) {
    List<Set<TopicPartition>> all = new ArrayList<>(Collections.nCopies(members - 1, OWNS));
    all.add(Set.of());

    assertThat(TestSnapshots.heads(diagnose(members(stable, assignor, all, List.of()))))
        .isEqualTo(severity == null ? List.of() : List.of(severity + " idle-consumers"));
  }

  private static double everyFive(double seconds) {
    return Math.floor(seconds / 5) * 5;
  }

  private static GroupSnapshot deserted(Course course) {
    return members(false, "", List.of(), group(FRESH, course).topics());
  }

  private static GroupSnapshot group(Observed<GroupSnapshot.Unread> unread, Course... partitions) {
    CommitTracker tracker = new CommitTracker("t");
    for (int second = 0; second <= 10; second++) {
      Map<Integer, CommitTracker.Offsets> poll = new HashMap<>();
      for (Course course : partitions) {
        poll.put(
            poll.size(),
            new CommitTracker.Offsets(
                (long) course.commit().applyAsDouble(second),
                (long) Math.min(course.stableEnd(), course.end().applyAsDouble(second)),
                (long) course.end().applyAsDouble(second)));
      }
      tracker.add(poll, second);
    }
    return members(
        true, "range", List.of(OWNS), List.of(tracker.progress(position -> position.with(unread))));
  }

  private static Diagnosis diagnose(GroupSnapshot group) {
    return Diagnosis.of(
        TestSnapshots.cluster(TestSnapshots.brokers(3), List.of(group), new TestSnapshots("t", 6)),
        Rule.concat(LagRules.ALL, GroupRules.ALL));
  }

  private static List<Finding> findings(GroupSnapshot group) {
    return diagnose(group).findings();
  }

  private static Finding only(GroupSnapshot group) {
    assertThat(findings(group)).hasSize(1);
    return findings(group).get(0);
  }

  private static Observed<GroupSnapshot.Unread> held(long messages) {
    return Observed.of(new GroupSnapshot.Unread(messages, messages, true, 20));
  }

  private static GroupSnapshot members(
      boolean stable,
      String assignor,
      List<Set<TopicPartition>> members,
      List<GroupSnapshot.Progress> topics) {
    return new GroupSnapshot(
        "g", true, stable, false, assignor, members, GroupSnapshot.Rebalances.NONE, topics);
  }
}
