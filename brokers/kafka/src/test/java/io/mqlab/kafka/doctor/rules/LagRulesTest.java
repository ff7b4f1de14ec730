package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.CommitTracker;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagRulesTest {
  private static final Set<TopicPartition> OWNS = Set.of(new TopicPartition("t", 0));
  private static final Observed<GroupSnapshot.Unread> FRESH =
      Observed.of(new GroupSnapshot.Unread(20_000, true, 20));
  private static final Observed<GroupSnapshot.Unread> OLD =
      Observed.of(new GroupSnapshot.Unread(20_000, false, 600));

  /** One partition's end and commit, by the second. */
  private record Course(DoubleUnaryOperator end, DoubleUnaryOperator commit) {}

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
            new GroupSnapshot(
                "g",
                true,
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
                    Observed.of(new GroupSnapshot.Unread(0, true, 0)),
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

    assertThat(
            findings(
                new GroupSnapshot(
                    "g", true, true, "range", List.of(Set.of(new TopicPartition("u", 0))), stale)))
        .isEmpty();
  }

  @Test
  void anOpenTransactionIsNamedAsTheCause() {
    Snapshot cluster =
        TestSnapshots.cluster(
            TestSnapshots.brokers(3),
            List.of(group(FRESH, new Course(t -> 100, t -> 100))),
            new TestSnapshots("t", 1).even(5000).past());

    assertThat(Diagnosis.of(cluster, LagRules.ALL).findings())
        .singleElement()
        .extracting(Finding::evidence)
        .asString()
        .contains("transaction", "4,900");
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

    assertThat(
            TestSnapshots.heads(
                diagnose(new GroupSnapshot("g", true, stable, assignor, all, List.of()))))
        .isEqualTo(severity == null ? List.of() : List.of(severity + " idle-consumers"));
  }

  private static double everyFive(double seconds) {
    return Math.floor(seconds / 5) * 5;
  }

  private static GroupSnapshot deserted(Course course) {
    return new GroupSnapshot("g", true, false, "", List.of(), group(FRESH, course).topics());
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
                (long) course.end().applyAsDouble(second)));
      }
      tracker.add(poll, second);
    }
    return new GroupSnapshot(
        "g",
        true,
        true,
        "range",
        List.of(OWNS),
        List.of(tracker.progress(position -> position.with(unread))));
  }

  private static Diagnosis diagnose(GroupSnapshot group) {
    return Diagnosis.of(
        TestSnapshots.cluster(TestSnapshots.brokers(3), List.of(group), new TestSnapshots("t", 6)),
        LagRules.ALL);
  }

  private static List<Finding> findings(GroupSnapshot group) {
    return diagnose(group).findings();
  }

  private static Finding only(GroupSnapshot group) {
    assertThat(findings(group)).hasSize(1);
    return findings(group).get(0);
  }
}
