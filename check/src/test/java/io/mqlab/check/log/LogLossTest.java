package io.mqlab.check.log;

import static io.mqlab.check.Op.Type.FAIL;
import static io.mqlab.check.Op.Type.INFO;
import static io.mqlab.check.Op.Type.OK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Guarantee;
import io.mqlab.check.Histories;
import io.mqlab.check.History;
import io.mqlab.check.Verdict;
import io.mqlab.check.WrongCheckerException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What went missing from the log or from the group, and what the history can prove of it. */
class LogLossTest {
  @Test
  void aNewLeaderGivesAnAcknowledgedOffsetToAnotherMessage() {
    History history = new LogScript().send(0, 1, 0).send(0, 2, 0).poll(4, 2, 0).endsWith(2, 0);

    CheckResult result =
        Expect.of(history)
            .failsFor("lost", "erased", "reusedOffset")
            .sees("lost", "erased", "reusedOffset")
            .shows("erased", "2 acknowledged 0 1 0 0 0", "8 absent 1")
            .shows("reusedOffset", "2 acknowledged 0 1 0 0 0", "4 acknowledged 0 2 0 0 0")
            .result();

    assertThat(result.explanation())
        .isEqualTo(
            "The broker erased 1 acknowledged message that the group had not read: message 1 was"
                + " acknowledged with offset 0 of partition 0 at line 2; the last read did not find"
                + " message 1. 1 offset held more than one message: message 1 was acknowledged with"
                + " offset 0 of partition 0 at line 2; message 2 was acknowledged with offset 0 at"
                + " line 4.");
    assertThat(result.witness()).containsExactly(1, 7, 3);
    assertThat(result.details().get("erased"))
        .isEqualTo(
            List.of(
                List.of(
                    Map.of(
                        "line",
                        2L,
                        "event",
                        "acknowledged",
                        "process",
                        0L,
                        "value",
                        1L,
                        "topic",
                        0L,
                        "partition",
                        0L,
                        "offset",
                        0L),
                    Map.of("line", 8L, "event", "absent", "value", 1L))));
  }

  @Test
  void eachPartitionHasOffsetsOfItsOwn() {
    LogScript script =
        new LogScript().send(0, 1, 0).poll(4, 1, 0).in(1).send(0, 2, 0).poll(4, 2, 0);
    Expect.of(script.read(OK, Map.of(0, Map.of(0L, 1L), 1, Map.of(0L, 2L))).history()).isClean();
  }

  @Test
  void unknownOffsetsAreNotOneOffset() {
    Expect.of(
            new LogScript()
                .send(0, 1, -1)
                .send(0, 2, -1)
                .poll(4, 1, 0)
                .poll(4, 2, 1)
                .endsWith(1, 0, 2, 1))
        .isClean();
  }

  @Test
  void aMessageWithNoOffsetCanStillBeLost() {
    Expect.of(new LogScript().send(0, 1, -1).endsWith())
        .failsFor("lost", "erased")
        .shows("erased", "2 acknowledged 0 1", "4 absent 1");
  }

  @Test
  void aReusedOffsetIsAllowedIfItsMessageSurvivesElsewhere() {
    History history =
        new LogScript()
            .send(0, 1, 1)
            .send(1, 2, 1)
            .poll(4, 1, 0)
            .poll(4, 2, 1)
            .endsWith(1, 0, 2, 1);
    Expect.of(history)
        .under(Guarantee.EXACTLY_ONCE)
        .passes()
        .sees("reusedOffset", "copied")
        .says("Allowed by exactly-once: 1 offset held more than one message");
  }

  @Test
  void whatWasAcknowledgedAndReadIsTruncatedIfTheLogLacksIt() {
    Expect.of(new LogScript().send(0, 1, 0).poll(4, 1, 0).endsWith())
        .failsFor("truncated")
        .sees("truncated")
        .shows("truncated", "2 acknowledged 0 1 0 0 0", "4 delivered 4 1 0 0 0", "6 absent 1");
  }

  @Test
  void whatWasReadButNeverAcknowledgedMayBeReplaced() {
    History history =
        new LogScript().send(0, 1, INFO).poll(4, 1, 0).send(1, 2, 0).poll(4, 2, 0).endsWith(2, 0);
    Expect.of(history)
        .under(Guarantee.EXACTLY_ONCE)
        .passes()
        .sees("withdrawn", "reusedOffset")
        .shows("withdrawn", "4 delivered 4 1 0 0 0", "10 absent 1");
  }

  @Test
  void retentionTakesOnlyWhatLiesBelowTheStart() {
    Supplier<LogScript> script =
        () -> new LogScript().send(0, 1, INFO).poll(4, 1, 0).send(1, 2, 1).poll(4, 2, 1);
    Expect.of(script.get().retainedFrom(2).endsWith()).isClean();
    Expect.of(script.get().retainedFrom(1).endsWith()).failsFor("truncated").sees("truncated");
  }

  @Test
  void whatRetentionTookUnreadIsNotLostButHidesNoOtherLoss() {
    Supplier<LogScript> script = () -> new LogScript().send(0, 1, 0).retainedFrom(1);
    Map<String, Object> drained = Map.of("drained", true);
    Expect.of(
            script.get().send(0, 2, 1).poll(4, 2, 1).read(OK, 2, 1).drain(INFO, drained).history())
        .passes()
        .says("removed 1 message unread")
        .sees();
    Expect.of(script.get().send(0, 2, 1).read(OK).drain(INFO, drained).history())
        .failsFor("lost", "erased")
        .sees("lost", "erased");
  }

  @Test
  void retentionDoesNotExcuseWhatHadAlreadyBeenReplaced() {
    Expect.of(new LogScript().send(0, 1, 0).send(0, 2, 0).poll(4, 2, 0).retainedFrom(1).endsWith())
        .failsFor("lost", "erased", "reusedOffset");
  }

  @Test
  void afterRetentionAMessageWithNoOffsetProvesNothing() {
    Expect.of(new LogScript().send(0, 1, -1).retainedFrom(1).endsWith())
        .isUnknown("some acknowledgements have no offset")
        .cannotCount("lost");
  }

  @Test
  void whatTheBrokerRemovedByARuleWasNotSkipped() {
    LogScript script =
        new LogScript().send(0, 1, 0).send(0, 2, 1).poll(4, 2, 1).read(OK, 1, 0, 2, 1);
    Expect.of(script.removed(1).drain(INFO, Map.of("drained", true)).history())
        .passes()
        .says("another rule removed 1 message")
        .sees();
  }

  @Test
  void compactionLeavesAnAbsenceUndecided() {
    Supplier<LogScript> script =
        () -> new LogScript().lastReadSays("removes-unseen", true).send(0, 1, 0).poll(4, 1, 0);
    Expect.of(script.get().endsWith())
        .isUnknown("compaction or another rule")
        .cannotCount("truncated");
    Expect.of(script.get().send(0, 2, 1).endsWith(1, 0))
        .isUnknown("compaction or another rule")
        .cannotCount("lost");
    Expect.of(script.get().endsWith(1, 0)).isClean();
  }

  @Test
  void anUnfinishedLastReadProvesNoAbsence() {
    Supplier<LogScript> script = () -> new LogScript().send(0, 1, 0).poll(4, 1, 0);
    Expect.of(script.get().read(FAIL).drain(OK, Map.of()).history())
        .isUnknown("No last read of the log finished")
        .cannotCount("truncated", "erased", "skipped", "misordered");
    Expect.of(script.get().send(0, 2, 1).read(FAIL).drain(OK, Map.of()).history())
        .failsFor("lost")
        .sees("lost");
  }

  @Test
  void anUnfinishedDrainProvesNoLoss() {
    Supplier<LogScript> script = () -> new LogScript().send(0, 1, 0).send(0, 2, 1).poll(4, 2, 1);
    Expect.of(script.get().history()).isUnknown("no drain finished").sees();
    Expect.of(script.get().read(OK, 1, 0, 2, 1).drain(INFO, Map.of()).history())
        .isUnknown("no drain finished")
        .sees()
        .cannotCount("lost", "skipped");
  }

  @Test
  void whatIsSentAfterTheLastReadOrTheDrainIsNotMissingFromThem() {
    LogScript script =
        new LogScript().read(OK).drain(OK, Map.of()).send(0, 1, 0).poll(4, 1, 0).send(0, 2, 1);
    Expect.of(script.history())
        .isUnknown("the read began before")
        .says("the drain began before")
        .sees();
  }

  @Test
  void aLastReadOfValuesAloneDecidesWhatItCan() {
    Supplier<LogScript> script = () -> new LogScript().send(0, 1, 0).poll(4, 1, 0);
    Expect.of(script.get().readValues(1).drain(OK, Map.of()).history()).isClean();
    Expect.of(
            script.get().send(0, 2, 1).send(0, 3, 2).readValues(1, 2).drain(OK, Map.of()).history())
        .failsFor("lost", "skipped", "erased")
        .cannotCount("skippedAfterReassignment", "misordered");
    Expect.of(script.get().readValues().drain(OK, Map.of()).history())
        .isUnknown("does not say what retention or compaction removed");
    Expect.of(script.get().send(0, 2, 0).poll(4, 2, 0).readValues(2).drain(OK, Map.of()).history())
        .failsFor("truncated", "reusedOffset");
  }

  @Test
  void evidenceIsBoundedAndLeadsWithAForbiddenCase() {
    LogScript script = new LogScript();
    for (int offset = 0; offset < 50; offset++) {
      script.send(100 + offset, 100 + offset, INFO).poll(4, 100 + offset, offset);
      script.send(200 + offset, 200 + offset, INFO).poll(4, 200 + offset, offset);
    }
    CheckResult result =
        Expect.of(script.send(0, 1, 50).send(0, 2, 50).poll(4, 2, 50).endsWith(2, 50))
            .sees("lost", "erased", "reusedOffset 51", "withdrawn 100")
            .shows("reusedOffset", "402 acknowledged 0 1 0 0 50", "404 acknowledged 0 2 0 0 50")
            .result();
    assertThat((List<?>) result.details().get("reusedOffset")).hasSize(5);
    assertThat((List<?>) result.details().get("withdrawn")).hasSize(5);
    assertThat(result.details().get("forbidden"))
        .isEqualTo(Map.of("lost", 1L, "erased", 1L, "reusedOffset", 1L));
  }

  @Test
  void aHistoryThatItCannotJudgeIsRefusedWithTheCause() {
    Supplier<LogScript> sent = () -> new LogScript().send(0, 1, 0);
    Map<History, String> causes =
        Map.of(
            Histories.of("0 write 1"), "log is for enqueue, dequeue and drain",
            Histories.of("0 enqueue 1 | 1 dequeue 1"), "this history has none",
            sent.get().send(1, 1, 1).history(), "on line 3, 1 is sent again after line 1",
            sent.get().lastReadSays("partitions", List.of()).endsWith(1, 0),
                "on line 4, the last read has 1 value but 0 offsets",
            sent.get().lastReadSays("starts", 3).endsWith(), "starts must be a vector, not 3",
            sent.get().lastReadSays("starts", List.of(Map.of("offset", "7"))).endsWith(),
                "an offset must be a whole number, not \"7\"",
            sent.get().lastReadSays("removes-unseen", "no").endsWith(),
                "removes-unseen must be true or false");
    causes.forEach(
        (history, cause) ->
            assertThatThrownBy(Expect.of(history)::result)
                .isInstanceOf(WrongCheckerException.class)
                .hasMessageContaining(cause));
  }

  @Test
  void aSendThatFailedMayBeTriedAgain() {
    Expect.of(new LogScript().send(0, 1, FAIL).send(0, 1, 0).poll(4, 1, 0).endsWith(1, 0))
        .isClean();
  }

  @Test
  void retentionDoesNotExcuseTwoMessagesAtOneOffset() {
    LogScript script =
        new LogScript()
            .send(0, 1, 0)
            .poll(4, 1, 0)
            .send(0, 2, 0)
            .poll(4, 2, 0)
            .send(0, 3, 1)
            .poll(4, 3, 1);
    Expect.of(script.retainedFrom(1).endsWith(3, 1))
        .isUnknown("2 acknowledged messages shared an offset")
        .cannotCount("truncated");
  }

  @Test
  void retentionDoesNotExcuseSkippingWhatTheLastReadStillFound() {
    LogScript script = new LogScript().send(0, 1, 0).send(0, 2, 1).poll(4, 2, 1).retainedFrom(1);
    assertThat(Expect.of(script.endsWith(1, 0, 2, 1)).result().verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aDeliveredMessageThatTheBrokerListsAsRemovedIsNotTruncated() {
    Expect.of(
            new LogScript()
                .send(0, 1, 0)
                .send(0, 2, 1)
                .poll(4, 1, 0)
                .poll(4, 2, 1)
                .removed(1)
                .endsWith(2, 1))
        .isClean();
  }

  @Test
  void aDeliveryThatNamesNoPartitionIsInThatOfItsAcknowledgement() {
    LogScript apart =
        new LogScript()
            .send(0, 1, 0)
            .in(1)
            .send(0, 2, 0)
            .receive("dequeue", 2L)
            .receive("dequeue", 1L);
    LogScript together =
        new LogScript().send(0, 1, 0).send(0, 2, 1).poll(4, 2, 1).receive("drain", List.of(1L));

    Expect.of(apart.read(OK, Map.of(0, Map.of(0L, 1L), 1, Map.of(0L, 2L))).history()).isClean();
    Expect.of(together.endsWith(1, 0, 2, 1)).under(Guarantee.ORDERED).failsFor("reordered");
  }
}
