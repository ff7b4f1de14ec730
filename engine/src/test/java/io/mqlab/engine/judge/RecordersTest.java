package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Partition;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.HistoryRecorder;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plays the same events to both recorders, and holds them to the same counts. */
class RecordersTest {
  private static final int PRODUCERS = 2;
  private static final ResolvedScenario BENCH = TestRecords.resolve(Mode.BENCH, "");
  private static final ResolvedScenario VERIFY = TestRecords.resolve(Mode.VERIFY, "");
  private static final Recorder.Reader READER = new Recorder.Reader(0, 0);
  private static final Evidence COMPLETE = TestRecords.evidence(true, true, Map.of(), false);
  private static final SendError REFUSED = new SendError(SendError.Kind.REFUSED, "Refused", "no");
  private static final SendError TIMED_OUT =
      new SendError(SendError.Kind.INDETERMINATE, "Timeout", "late");

  private record Message(int producer, long sequence, Recorder.Place place) {}

  private Path folder;
  private RunFolder bench;
  private RunFolder verify;
  private List<Recorder> both;
  private long[] sequences;
  private long[] offsets;
  private MessageAccount history;

  @BeforeEach
  @BeforeProperty
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("recorders");
    begin();
  }

  @AfterEach
  @AfterProperty
  void removeFolder() throws IOException {
    both.forEach(Recorder::close);
    FileUtils.deleteDirectory(folder.toFile());
  }

  @Test
  void anAcknowledgedMessageThatNeverArrivesIsLost() {
    keep(acknowledged(0, 0));
    acknowledged(0, 0);

    assertThat(finish(COMPLETE)).isEqualTo(counts(2, 2, 0, 0, 1, 1, 0L, 0, 0, 0, 0, 0, 0));
    assertThat(history.losses())
        .singleElement()
        .satisfies(span -> assertThat(span.node()).isEqualTo("n1"));
    assertThat(history.checks().get("total-queue").verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aMessageIsOverdueOnlyFromTheSecondCountThatMissesIt() {
    keep(acknowledged(0, 0));
    Message late = acknowledged(0, 0);

    assertThat(both).extracting(it -> it.overdue().orElseThrow()).containsOnly(0L);
    acknowledged(1, 0);
    assertThat(both).extracting(it -> it.overdue().orElseThrow()).containsOnly(1L);
    keep(late);
    assertThat(both).extracting(it -> it.overdue().orElseThrow()).containsOnly(1L);
  }

  @Test
  void onlyWhatTheBrokerSaysThatItRemovedIsExcused() {
    keep(acknowledged(0, 0));
    Message expired = acknowledged(0, 0);
    acknowledged(0, 0);
    both.forEach(it -> it.removed(0, expired.producer(), expired.sequence()));

    assertThat(finish(TestRecords.evidence(true, false, Map.of(), false)))
        .extracting(MessageCounts::removed, MessageCounts::lost)
        .containsExactly(1L, 1L);
  }

  @Test
  void theHistoryShowsWhetherAReassignmentCameBeforeARepeat() {
    Message message = acknowledged(0, 0);
    keep(message);
    both.forEach(it -> it.reassigned(READER));
    deliver(message);
    deliver(message);
    deliver(message);

    finish(COMPLETE);

    assertThat(history.checks().get("log").details())
        .containsEntry("repeatedAfterReassignmentCount", 1L)
        .containsEntry("repeatedWithoutReassignmentCount", 2L);
  }

  @Test
  void afterAnUnfinishedDrainItIsOnlyUnread() {
    acknowledged(0, 0);

    assertThat(finish(TestRecords.evidence(false, false, Map.of(), false)))
        .isEqualTo(new MessageCounts(1L, 1L, 0L, 0L, 0L, null, null, 1L, 0L, 0L, 0L, 0L, 0L));
    assertThat(history.checks().get("total-queue").verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void inACompactedTopicItIsOnlyUnread() {
    acknowledged(0, 0);

    assertThat(finish(TestRecords.evidence(true, true, Map.of(), true)).unread()).isEqualTo(1);
  }

  @Test
  void retentionExcusesOnlyWhatLiesBelowTheStartOfTheLog() {
    acknowledged(0, 0);
    deliver(acknowledged(0, 0));
    acknowledged(0, 0);

    MessageCounts counts =
        finish(TestRecords.evidence(true, true, Map.of(new Partition(0, 0), 2L), false));

    assertThat(counts).isEqualTo(counts(3, 3, 0, 0, 1, 1, 0L, 0, 1, 0, 0, 0, 0));
  }

  @Test
  void retentionDoesNotExcuseAMessageWhoseOffsetWasGivenToAnother() {
    acknowledged(0, 0);
    offsets[0] = 0;
    deliver(acknowledged(1, 0));

    assertThat(
            finish(TestRecords.evidence(true, true, Map.of(new Partition(0, 0), 1L), false)).lost())
        .isEqualTo(1);
  }

  @Test
  void aDeliveredMessageThatLeavesTheLogIsTruncated() {
    deliver(acknowledged(0, 0));

    assertThat(finish(COMPLETE)).isEqualTo(counts(1, 1, 0, 0, 1, 0, 1L, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void aTimedOutSendMayArriveLateOrNeverButARefusedOneMayNot() {
    Message late = unacknowledged(0, 0, TIMED_OUT);
    unacknowledged(0, 0, TIMED_OUT);
    keep(acknowledged(0, 0));
    keep(late);
    keep(unacknowledged(0, 0, REFUSED));

    assertThat(finish(COMPLETE)).isEqualTo(counts(4, 1, 1, 2, 3, 0, 0L, 0, 0, 0, 0, 0, 1));
  }

  @Test
  void orderIsPromisedOnlyWithinOneProducerAndPartition() {
    List<Message> sent =
        List.of(acknowledged(0, 0), acknowledged(0, 0), acknowledged(0, 1), acknowledged(1, 0));
    List.of(3, 2, 1, 0, 0).forEach(index -> keep(sent.get(index)));

    assertThat(finish(COMPLETE)).isEqualTo(counts(4, 4, 0, 0, 4, 0, 0L, 0, 0, 1, 1, 0, 0));
  }

  @Property(seed = "1", tries = 250)
  void theyAgreeOnAnySequenceOfEvents(@ForAll long seed) throws IOException {
    removeFolder();
    makeFolder();
    Random random = new Random(seed);
    List<Message> stored = new ArrayList<>();
    for (int sends = random.nextInt(40); sends > 0; sends--) {
      int producer = random.nextInt(PRODUCERS);
      int partition = random.nextInt(2);
      Message message =
          switch (random.nextInt(8)) {
            case 0 -> unacknowledged(producer, partition, REFUSED);
            case 1 -> unacknowledged(producer, partition, TIMED_OUT);
            default -> acknowledged(producer, partition);
          };
      stored.add(
          random.nextInt(10) == 0 ? random.nextInt(stored.size() + 1) : stored.size(), message);
    }
    long start = random.nextBoolean() ? 0 : random.nextInt(8);
    for (Message message : stored) {
      for (int deliveries = List.of(0, 1, 1, 1, 1, 2).get(random.nextInt(6));
          deliveries > 0;
          deliveries--) {
        deliver(message);
      }
      if (random.nextInt(8) > 0
          && (message.place.partition() == 1 || message.place.offset() >= start)) {
        both.forEach(recorder -> recorder.inLog(message.producer, message.sequence, message.place));
      }
    }
    if (random.nextInt(10) == 0) {
      both.forEach(recorder -> recorder.corrupted(READER));
      deliver(new Message(0, 1000, new Recorder.Place(0, 0, 1000)));
    }
    boolean drained = random.nextInt(5) > 0;

    MessageCounts counts =
        finish(
            TestRecords.evidence(
                drained,
                drained && random.nextInt(5) > 0,
                start == 0 ? Map.of() : Map.of(new Partition(0, 0), start),
                random.nextInt(8) == 0));

    assertThat(counts.attempted()).isEqualTo(stored.size());
  }

  private void begin() {
    bench = RunFolder.createAt(folder.resolve("bench"));
    verify = RunFolder.createAt(folder.resolve("verify"));
    both =
        List.of(
            new Ledger(RunPlan.of(BENCH), Shard.ONLY, false, bench),
            new HistoryRecorder(PRODUCERS, 1, true, verify.history(), Clock.SYSTEM));
    sequences = new long[PRODUCERS];
    offsets = new long[2];
  }

  private Message attempt(int producer, int partition) {
    Message message =
        new Message(
            producer,
            sequences[producer]++,
            new Recorder.Place(0, partition, offsets[partition]++));
    both.forEach(recorder -> recorder.attempted(producer, message.sequence));
    return message;
  }

  private Message acknowledged(int producer, int partition) {
    Message message = attempt(producer, partition);
    both.forEach(
        recorder -> recorder.acknowledged(producer, message.sequence, 1, message.place, "n1", 0));
    return message;
  }

  private Message unacknowledged(int producer, int partition, SendError error) {
    Message message = attempt(producer, partition);
    both.forEach(recorder -> recorder.unacknowledged(producer, message.sequence, 1, error));
    return message;
  }

  private void deliver(Message message) {
    assertThat(
            both.stream()
                .map(it -> it.delivered(READER, message.producer, message.sequence, message.place))
                .distinct())
        .hasSize(1);
  }

  /** Delivered, and found by the last read. */
  private void keep(Message message) {
    deliver(message);
    both.forEach(recorder -> recorder.inLog(message.producer, message.sequence, message.place));
  }

  private MessageCounts finish(Evidence evidence) {
    assertThat(both.get(0).allDelivered()).isEqualTo(both.get(1).allDelivered());
    TestRecords.finish(both.get(0), BENCH, Shard.ONLY, evidence, bench);
    TestRecords.finish(both.get(1), VERIFY, Shard.ONLY, evidence, verify);
    MessageAccount ledger = MessageAccount.of(RecordReader.read(bench), CheckOptions.USUAL);
    history = MessageAccount.of(RecordReader.read(verify), CheckOptions.USUAL);
    assertThat(ledger.counts()).isEqualTo(history.counts());
    for (MessageAccount account : List.of(ledger, history)) {
      assertThat(account.losses().stream().mapToLong(LossSpan::count).sum())
          .isEqualTo(
              Objects.requireNonNullElse(account.counts().lost(), 0L)
                  + Objects.requireNonNullElse(account.counts().truncated(), 0L));
    }
    assertThatTheLogCheckerAgrees();
    return ledger.counts();
  }

  private void assertThatTheLogCheckerAgrees() {
    MessageCounts counts = history.counts();
    CheckResult log = history.checks().get("log");
    assertThat(
            Stream.of("lost", "truncated", "duplicated", "reordered")
                .map(it -> log.details().get(it + "Count")))
        .containsExactly(
            counts.lost(), counts.truncated(), counts.duplicated(), counts.reordered());
    if (counts.lost() != null) {
      assertThat(log.details().get("skippedCount")).isEqualTo(history.lostStillInLog());
    }
    boolean undecided =
        counts.lost() == null || counts.truncated() == null || counts.acknowledged() == 0;
    assertThat(log.verdict())
        .isEqualTo(
            !history.losses().isEmpty()
                ? Verdict.FAIL
                : undecided ? Verdict.UNKNOWN : Verdict.PASS);
  }

  private static MessageCounts counts(
      long attempted,
      long acknowledged,
      long failed,
      long indeterminate,
      long received,
      long lost,
      Long truncated,
      long unread,
      long removed,
      long duplicated,
      long reordered,
      long corrupted,
      long unexpected) {
    return new MessageCounts(
        attempted,
        acknowledged,
        failed,
        indeterminate,
        received,
        lost,
        truncated,
        unread,
        removed,
        duplicated,
        reordered,
        corrupted,
        unexpected);
  }
}
