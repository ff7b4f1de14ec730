package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Wording;
import io.mqlab.check.queue.QueueOps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides what became of each message that the group or the last read lacks. The rules are those of
 * a run's message counts, so that the two agree.
 */
final class LossCheck {
  private final MessageIndex index;
  private final History history;
  private final Occurrences occurrences;
  private final LastRead lastRead;
  private final AnomalyCounts counts;
  private final BitSet lost = new BitSet();
  private final BitSet truncated = new BitSet();
  private final BitSet removedByRule = new BitSet();
  private final BitSet placesRead = new BitSet();
  private final BitSet placesOfSurvivors = new BitSet();
  private final BitSet placesGivenTwice = new BitSet();

  /** Why the broker may have dropped a message by right, unseen; null if it cannot have. */
  private final @Nullable String excuse;

  private int lastDrain = History.NONE;
  private boolean drained;
  private boolean drainsOk = true;
  private long acknowledged;
  private long unread;
  private long removed;
  private long undecided;
  private long replacedOrExpired;

  LossCheck(MessageIndex index, AnomalyCounts counts) {
    this.index = index;
    this.history = index.history;
    this.occurrences = index.occurrences;
    this.lastRead = index.lastRead;
    this.counts = counts;
    this.excuse = excuse();
    readDrains();
    readRemovals();
    findPlacesGivenTwice();
    for (int delivery : index.deliveries) {
      if (occurrences.placed(delivery)) {
        int message = occurrences.message(delivery);
        placesRead.set(occurrences.place(delivery));
        if (index.inLog(message) && !index.copied(message)) {
          placesOfSurvivors.set(occurrences.place(delivery));
        }
      }
    }
    for (int message = 0; message < index.messages; message++) {
      judge(message);
    }
    if (unread == 0) {
      counts.measure(LogAnomaly.LOST);
    }
    if (unread == 0 && lastRead.finished()) {
      counts.measure(LogAnomaly.ERASED, LogAnomaly.SKIPPED);
    }
    if (undecided + replacedOrExpired == 0 && lastRead.finished()) {
      counts.measure(LogAnomaly.TRUNCATED);
    }
    if (excuse == null && lastRead.finished()) {
      counts.measure(LogAnomaly.WITHDRAWN);
    }
  }

  /** Whether the group has had all that it ever will, and the message is not among it. */
  boolean passedOver(int message) {
    return index.acknowledged(message)
        ? lost.get(message)
        : drained && !index.delivered(message) && !removedByRule.get(message);
  }

  /** Whether the message was acknowledged, and then lost or truncated. */
  boolean lostOrTruncated(int message) {
    return lost.get(message) || truncated.get(message);
  }

  boolean everyLossKnown() {
    return drained && unread == 0;
  }

  String passClause() {
    return removed == 0
        ? "every acknowledged message was delivered, and none was erased from the log (%s)"
            .formatted(Wording.count(acknowledged, "message"))
        : "of %s, retention or another rule removed %s unread, and none of the rest was lost or erased"
            .formatted(messages(acknowledged), Wording.count(removed, "message"));
  }

  /** What keeps the history from showing that nothing was lost. */
  List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    if (acknowledged == 0) {
      doubts.add("no send was acknowledged, so the history cannot show that nothing is lost");
    } else if (removed == acknowledged) {
      doubts.add("every acknowledged message was removed unread, so none was checked");
    }
    if (unread > 0) {
      String why =
          !drained
              ? "no drain finished"
              : excuse != null ? excuse : "the drain began before the acknowledgement";
      doubts.add(
          "the group had not received %s, but that is no proof of loss: %s"
              .formatted(messages(unread), why));
    }
    if (!lastRead.finished()) {
      doubts.add("no last read of the log finished, so erased messages cannot be ruled out");
    } else if (undecided > 0) {
      String why = excuse != null ? excuse : "the read began before the acknowledgement";
      doubts.add(
          "the last read lacks %s that the group had read, but that is no proof of truncation: %s"
              .formatted(messages(undecided), why));
    }
    if (replacedOrExpired > 0) {
      doubts.add(
          messages(replacedOrExpired)
              + " shared an offset that retention has since removed, so some may have been erased"
              + " before that");
    }
    return doubts;
  }

  private void judge(int message) {
    int acknowledgement = index.acknowledgement[message];
    if (acknowledgement == History.NONE) {
      judgeUnacknowledged(message);
      return;
    }
    acknowledged++;
    // The log's start is asked for after the last read, and cannot excuse what that read found.
    boolean expired = lastRead.expired(occurrences, acknowledgement) && !index.inLog(message);
    if (index.delivered(message)) {
      if (expired
          && !index.copied(message)
          && placesGivenTwice.get(occurrences.place(acknowledgement))) {
        replacedOrExpired++;
      } else if (lastRead.finished()
          && !index.inLog(message)
          && !expired
          && !removedByRule.get(message)) {
        judgeAbsent(message, acknowledgement);
      }
    } else if (removedByRule.get(message)
        || (expired && !placesRead.get(occurrences.place(acknowledgement)))) {
      // Had something else been read at its offset, it would have been gone before retention came.
      removed++;
    } else {
      judgeUndelivered(message, acknowledgement);
    }
  }

  private void judgeUndelivered(int message, int acknowledgement) {
    // As for total-queue, a drain that is :ok vouches that nothing was left out by right.
    boolean vouched = drainsOk && lastRead.starts() == null && !lastRead.removesUnseen();
    if (!drained
        || !(excuse == null || vouched)
        || occurrences.position(acknowledgement) > lastDrain) {
      unread++;
      return;
    }
    lost.set(message);
    counts.add(LogAnomaly.LOST, true, () -> EvidenceStep.seen(acknowledgement));
    if (lastRead.finished() && index.inLog(message)) {
      counts.add(
          LogAnomaly.SKIPPED,
          true,
          () -> EvidenceStep.seen(acknowledgement, index.firstInLog[message]));
    } else if (lastRead.finished() && beforeLastRead(acknowledgement)) {
      counts.add(LogAnomaly.ERASED, true, () -> thenAbsent(message));
    }
  }

  private void judgeAbsent(int message, int acknowledgement) {
    // A read with no offsets still shows that the message's offset now holds another.
    boolean replaced =
        !lastRead.hasOffsets()
            && occurrences.placed(acknowledgement)
            && placesOfSurvivors.get(occurrences.place(acknowledgement));
    if ((excuse == null || replaced) && beforeLastRead(acknowledgement)) {
      truncated.set(message);
      counts.add(LogAnomaly.TRUNCATED, true, () -> thenAbsent(message));
    } else {
      undecided++;
    }
  }

  private void judgeUnacknowledged(int message) {
    int delivery = index.firstDelivery[message];
    if (index.delivered(message)
        && !index.inLog(message)
        && lastRead.finished()
        && excuse == null
        && occurrences.placed(delivery)
        && !lastRead.expired(occurrences, delivery)
        && beforeLastRead(delivery)) {
      counts.add(LogAnomaly.WITHDRAWN, false, () -> thenAbsent(message));
    }
  }

  private List<EvidenceStep> thenAbsent(int message) {
    List<EvidenceStep> steps =
        new ArrayList<>(
            EvidenceStep.seen(index.acknowledgement[message], index.firstDelivery[message]));
    steps.add(new EvidenceStep.Absent(message));
    return steps;
  }

  private boolean beforeLastRead(int occurrence) {
    return occurrences.position(occurrence) < history.partner(lastRead.position());
  }

  private @Nullable String excuse() {
    Map<Occurrences.Partition, Long> starts = lastRead.starts();
    if (lastRead.removesUnseen()) {
      return "compaction or another rule may remove messages unseen";
    } else if (starts == null) {
      return "the history does not say what retention or compaction removed";
    }
    boolean allPlaced =
        Arrays.stream(index.acknowledgement)
            .allMatch(it -> it == History.NONE || occurrences.placed(it));
    return starts.isEmpty() || allPlaced
        ? null
        : "retention removed part of the log, and some acknowledgements have no offset";
  }

  /**
   * Among delivered messages that were seen nowhere else, so one of each pair must have left the
   * log.
   */
  private void findPlacesGivenTwice() {
    BitSet given = new BitSet();
    for (int message = 0; message < index.messages; message++) {
      int acknowledgement = index.acknowledgement[message];
      if (index.acknowledged(message)
          && index.delivered(message)
          && occurrences.placed(acknowledgement)
          && !index.copied(message)) {
        int place = occurrences.place(acknowledgement);
        (given.get(place) ? placesGivenTwice : given).set(place);
      }
    }
  }

  private void readDrains() {
    boolean unfinished = history.isCutOff();
    for (int at = 0; at < history.size(); at++) {
      if (!history.isInvocation(at) || !history.f(at).equals(QueueOps.DRAIN)) {
        continue;
      }
      lastDrain = at;
      int end = history.partner(at);
      if (end == History.NONE) {
        unfinished = true;
        continue;
      }
      LineFields fields = new LineFields(history, end);
      drainsOk &= history.type(end) == Op.Type.OK;
      unfinished |= history.type(end) != Op.Type.OK && !fields.flag(LogOps.DRAINED);
    }
    drained = lastDrain != History.NONE && !unfinished;
  }

  private void readRemovals() {
    for (int at = 0; at < history.size(); at++) {
      if (history.type(at) == Op.Type.OK && history.f(at).equals(LogOps.READ_REMOVED)) {
        new LineFields(history, at)
            .vector("the value", history.value(at)).stream()
                .mapToInt(index::message)
                .filter(message -> message != History.NONE)
                .forEach(removedByRule::set);
      }
    }
  }

  private static String messages(long count) {
    return Wording.count(count, "acknowledged message");
  }
}
