package io.mqlab.check.log;

import static io.mqlab.check.Guarantee.EXACTLY_ONCE;
import static io.mqlab.check.Guarantee.ORDERED;
import static io.mqlab.check.Op.Type.INFO;

import io.mqlab.check.Histories;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Skips, repeats, copies and order. */
class LogPollsTest {
  private static final long[] THREE = {1, 0, 2, 1, 3, 2};

  /** Eight lines: consumers 4 and 5 are assigned, and messages 1 to 3 lie at offsets 0 to 2. */
  private static LogScript threeSent() {
    return new LogScript().reassign(4).reassign(5).send(0, 1, 0).send(0, 2, 1).send(0, 3, 2);
  }

  @Test
  void aConsumerSkipsWithNoReassignment() {
    Expect.of(threeSent().poll(4, 1, 0).reassign(5).poll(4, 3, 2).endsWith(THREE))
        .failsFor("lost", "skipped", "skippedWithoutReassignment")
        .shows("skipped", "6 acknowledged 0 2 0 0 1", "15 kept 2 0 0 1")
        .shows(
            "skippedWithoutReassignment",
            "10 delivered 4 1 0 0 0",
            "13 delivered 4 3 0 0 2",
            "15 kept 2 0 0 1");
  }

  @Test
  void theGroupSkipsAfterAConsumerIsReplaced() {
    Expect.of(threeSent().poll(4, 1, 0).reassign(4).poll(4, 3, 2).endsWith(THREE))
        .failsFor("lost", "skipped", "skippedAfterReassignment")
        .shows(
            "skippedAfterReassignment",
            "10 delivered 4 1 0 0 0",
            "11 reassigned 4",
            "13 delivered 4 3 0 0 2",
            "15 kept 2 0 0 1")
        .says(
            "The group skipped 1 acknowledged message after a reassignment: process 4 received"
                + " message 1 from offset 0 of partition 0 at line 10; process 4 was reassigned at"
                + " line 11; process 4 received message 3 from offset 2 at line 13; the last read"
                + " found message 2 at offset 1.");
  }

  @Test
  void aSkipFollowsAReassignmentThoughTheOldOwnerHasNotHeardOfIt() {
    Expect.of(threeSent().reassign(5).poll(4, 1, 0).poll(5, 3, 2).endsWith(THREE))
        .sees("lost", "skipped", "skippedAfterReassignment");
  }

  @Test
  void aSkipIsNotPutDownToAConsumerThatSharesThePartition() {
    LogScript script =
        threeSent()
            .send(0, 4, 3)
            .send(0, 5, 4)
            .poll(4, 1, 0)
            .poll(5, 2, 1)
            .poll(4, 3, 2)
            .poll(4, 5, 4);
    Expect.of(script.reassign(5).endsWith(1, 0, 2, 1, 3, 2, 4, 3, 5, 4)).sees("lost", "skipped");
  }

  @Test
  void withNoRecordOfReassignmentsNothingIsSaidOfThem() {
    LogScript script =
        new LogScript()
            .send(0, 1, 0)
            .send(0, 2, 1)
            .send(0, 3, 2)
            .poll(4, 1, 0)
            .poll(4, 1, 0)
            .poll(4, 3, 2);
    Expect.of(script.endsWith(THREE))
        .sees("lost", "skipped", "duplicated", "repeated")
        .cannotCount("skippedWithoutReassignment", "repeatedWithoutReassignment");
  }

  @Test
  void aGapInTheOffsetsIsNoSkip() {
    LogScript script =
        new LogScript()
            .reassign(4)
            .send(0, 1, 70)
            .send(0, 2, 75)
            .poll(4, 1, 70)
            .poll(4, 999, 72)
            .poll(4, 2, 75);
    Expect.of(script.endsWith(1, 70, 998, 71, 999, 72, 2, 75)).isClean();
  }

  @Test
  void anotherMemberMayCoverASkip() {
    LogScript script = new LogScript().reassign(4).send(0, 1, 0).send(1, 2, 1).send(2, 3, 2);
    Expect.of(script.poll(4, 1, 0).poll(4, 3, 2).poll(5, 2, 1).endsWith(THREE)).isClean();
  }

  @Test
  void anUnacknowledgedMessageMayBeSkipped() {
    LogScript script = new LogScript().reassign(4).send(0, 1, 0).send(1, 2, INFO).send(0, 3, 2);
    Expect.of(script.poll(4, 1, 0).poll(4, 3, 2).endsWith(THREE))
        .passes()
        .sees("skippedUnacknowledged")
        .shows(
            "skippedUnacknowledged",
            "9 delivered 4 1 0 0 0",
            "11 delivered 4 3 0 0 2",
            "13 kept 2 0 0 1");
  }

  @Test
  void oneThatLandsAfterTheGroupsLastPollWasNotSkipped() {
    Expect.of(new LogScript().send(1, 2, INFO).send(0, 1, 0).poll(4, 1, 0).endsWith(1, 0, 2, 1))
        .isClean();
  }

  @Test
  void aRewindAfterAReassignmentBreaksOnlyExactlyOnce() {
    LogScript script =
        threeSent()
            .poll(4, 1, 0)
            .poll(4, 2, 1)
            .reassign(5)
            .poll(5, 1, 0)
            .poll(5, 2, 1)
            .poll(5, 3, 2);
    Expect.of(script.endsWith(THREE))
        .under(ORDERED)
        .passes()
        .sees("duplicated 2", "repeated 2", "repeatedAfterReassignment 2")
        .shows(
            "repeatedAfterReassignment",
            "10 delivered 4 1 0 0 0",
            "13 reassigned 5",
            "15 delivered 5 1 0 0 0")
        .under(EXACTLY_ONCE)
        .failsFor("duplicated", "repeated", "repeatedAfterReassignment");
  }

  @Test
  void whatADeadConsumerHeldGoesToOneThatWasNotReassigned() {
    LogScript script =
        threeSent().poll(4, 1, 0).reassign(4).poll(5, 1, 0).poll(5, 2, 1).poll(5, 3, 2);
    Expect.of(script.endsWith(THREE)).sees("duplicated", "repeated", "repeatedAfterReassignment");
  }

  @Test
  void aReassignmentExplainsOnlyTheRepeatThatFollowsIt() {
    LogScript script =
        new LogScript()
            .send(0, 1, 0)
            .poll(4, 1, 0)
            .reassign(4)
            .poll(4, 1, 0)
            .reassign(5)
            .poll(4, 1, 0);
    Expect.of(script.endsWith(1, 0))
        .passes()
        .sees(
            "duplicated 2",
            "repeated 2",
            "repeatedAfterReassignment",
            "repeatedWithoutReassignment")
        .shows("repeatedWithoutReassignment", "7 delivered 4 1 0 0 0", "10 delivered 4 1 0 0 0");
  }

  @Test
  void aConsumerMayBeNamedByAKeyword() {
    History history =
        Histories.parse(
            """
            {:type :invoke, :process 0, :f :enqueue, :value 1}
            {:type :invoke, :process :c, :f :dequeue}
            {:type :ok, :process :c, :f :dequeue, :value 1, :offset 0}
            {:type :info, :process :nemesis, :f :reassign, :value :c}
            {:type :invoke, :process :c, :f :dequeue}
            {:type :ok, :process :c, :f :dequeue, :value 1, :offset 0}
            """);
    Expect.of(history).sees("duplicated", "repeated", "repeatedAfterReassignment");
  }

  @Test
  void twoConsumersReadOneOffset() {
    Expect.of(new LogScript().reassign(5).send(0, 1, 0).poll(4, 1, 0).poll(5, 1, 0).endsWith(1, 0))
        .passes()
        .sees("duplicated", "repeated", "repeatedByAnother")
        .shows("repeatedByAnother", "5 delivered 4 1 0 0 0", "7 delivered 5 1 0 0 0");
  }

  @Test
  void aRetryLeavesOneMessageAtTwoOffsetsAndMayLandLate() {
    LogScript script =
        new LogScript()
            .reassign(4)
            .send(0, 1, 0)
            .send(0, 2, 1)
            .poll(4, 1, 0)
            .poll(4, 2, 1)
            .poll(4, 1, 2);
    Expect.of(script.endsWith(1, 0, 2, 1, 1, 2))
        .under(ORDERED)
        .passes()
        .sees("copied", "duplicated")
        .shows("copied", "3 acknowledged 0 1 0 0 0", "11 delivered 4 1 0 0 2")
        .shows("duplicated", "7 delivered 4 1 0 0 0", "11 delivered 4 1 0 0 2")
        .under(EXACTLY_ONCE)
        .failsFor("duplicated", "copied");
  }

  @Test
  void aLateCopyIsNotOutOfOrderOnceTheFirstHasExpired() {
    LogScript script =
        new LogScript().send(0, 1, 0).send(0, 2, 1).poll(4, 1, 0).poll(4, 2, 1).retainedFrom(1);
    Expect.of(script.endsWith(2, 1, 1, 2)).under(EXACTLY_ONCE).passes().sees("copied");
  }

  @Test
  void theLogHoldsAProducersMessagesOutOfOrder() {
    Expect.of(
            new LogScript()
                .send(0, 1, -1)
                .send(0, 2, -1)
                .poll(4, 2, 0)
                .poll(4, 1, 1)
                .endsWith(2, 0, 1, 1))
        .passes()
        .shows("misordered", "2 acknowledged 0 1", "10 kept 2 0 0 0", "10 kept 1 0 0 1")
        .shows("reordered", "2 acknowledged 0 1", "6 delivered 4 2 0 0 0", "8 delivered 4 1 0 0 1")
        .under(ORDERED)
        .failsFor("reordered", "misordered");
  }

  @Test
  void consumersReorderWhatTheLogHoldsInOrder() {
    Expect.of(threeSent().poll(4, 1, 0).poll(4, 3, 2).poll(5, 2, 1).endsWith(THREE))
        .under(ORDERED)
        .failsFor("reordered")
        .sees("reordered");
  }

  @Test
  void aProducersOrderOutlastsItsProcess() {
    LogScript script =
        new LogScript()
            .send(0, 1, 1)
            .send(0, 2, INFO)
            .sendFor(0, 6, 3, 0)
            .poll(4, 3, 0)
            .poll(4, 1, 1);
    Expect.of(script.endsWith(3, 0, 1, 1)).sees("reordered", "misordered");
  }

  @Test
  void anIndeterminateSendMayLandBehindItsSuccessor() {
    LogScript script =
        new LogScript().send(0, 1, INFO).sendFor(0, 6, 2, 0).poll(4, 2, 0).poll(4, 1, 1);
    Expect.of(script.endsWith(2, 0, 1, 1)).isClean();
  }

  @Test
  void noOrderIsPromisedAcrossProducersOrPartitions() {
    Expect.of(
            new LogScript()
                .send(0, 1, -1)
                .send(1, 2, -1)
                .poll(4, 2, 0)
                .poll(4, 1, 1)
                .endsWith(2, 0, 1, 1))
        .isClean();
    LogScript script =
        new LogScript().send(0, 1, 5).in(1).send(0, 2, 0).poll(4, 2, 0).in(0).poll(4, 1, 5);
    Expect.of(script.read(Op.Type.OK, Map.of(0, Map.of(5L, 1L), 1, Map.of(0L, 2L))).history())
        .isClean();
  }

  @Test
  void offsetsThatFallBackAfterALossAreNoDisorder() {
    Expect.of(
            new LogScript().send(0, 1, 9).poll(4, 1, 9).send(0, 2, 3).poll(4, 2, 3).endsWith(2, 3))
        .under(EXACTLY_ONCE)
        .sees("truncated");
  }
}
