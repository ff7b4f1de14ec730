package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Words;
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
final class Losses {
  private final Trace trace;
  private final History history;
  private final Sightings sightings;
  private final LastRead lastRead;
  private final Tally tally;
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

  Losses(Trace trace, Tally tally) {
    this.trace = trace;
    this.history = trace.history;
    this.sightings = trace.sightings;
    this.lastRead = trace.lastRead;
    this.tally = tally;
    this.excuse = excuse();
    readDrains();
    readRemovals();
    findPlacesGivenTwice();
    for (int delivery : trace.deliveries) {
      if (sightings.placed(delivery)) {
        int message = sightings.message(delivery);
        placesRead.set(sightings.place(delivery));
        if (trace.inLog(message) && !trace.copied(message)) {
          placesOfSurvivors.set(sightings.place(delivery));
        }
      }
    }
    for (int message = 0; message < trace.messages; message++) {
      judge(message);
    }
    if (unread == 0) {
      tally.measure(LogAnomaly.LOST);
    }
    if (unread == 0 && lastRead.finished()) {
      tally.measure(LogAnomaly.ERASED, LogAnomaly.SKIPPED);
    }
    if (undecided + replacedOrExpired == 0 && lastRead.finished()) {
      tally.measure(LogAnomaly.TRUNCATED);
    }
    if (excuse == null && lastRead.finished()) {
      tally.measure(LogAnomaly.WITHDRAWN);
    }
  }

  /** Whether the group has had all that it ever will, and the message is not among it. */
  boolean passedOver(int message) {
    return trace.acknowledged(message)
        ? lost.get(message)
        : drained && !trace.delivered(message) && !removedByRule.get(message);
  }

  /** Whether the message was acknowledged, and then lost or truncated. */
  boolean harmed(int message) {
    return lost.get(message) || truncated.get(message);
  }

  boolean everyLossKnown() {
    return drained && unread == 0;
  }

  String allIsWell() {
    return removed == 0
        ? "every acknowledged message was delivered, and none was erased from the log ("
            + Words.count(acknowledged, "message")
            + ")"
        : "of %s, retention or another rule removed %s unread, and none of the rest was lost or erased"
            .formatted(messages(acknowledged), Words.count(removed, "message"));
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
          "the group had not received "
              + messages(unread)
              + ", but that is no proof of loss: "
              + why);
    }
    if (!lastRead.finished()) {
      doubts.add("no last read of the log finished, so erased messages cannot be ruled out");
    } else if (undecided > 0) {
      String why = excuse != null ? excuse : "the read began before the acknowledgement";
      doubts.add(
          "the last read lacks "
              + messages(undecided)
              + " that the group had read, but that is no proof of truncation: "
              + why);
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
    int acknowledgement = trace.acknowledgement[message];
    if (acknowledgement == History.NONE) {
      judgeUnacknowledged(message);
      return;
    }
    acknowledged++;
    // The log's start is asked for after the last read, and cannot excuse what that read found.
    boolean expired = lastRead.expired(sightings, acknowledgement) && !trace.inLog(message);
    if (trace.delivered(message)) {
      if (expired
          && !trace.copied(message)
          && placesGivenTwice.get(sightings.place(acknowledgement))) {
        replacedOrExpired++;
      } else if (lastRead.finished()
          && !trace.inLog(message)
          && !expired
          && !removedByRule.get(message)) {
        judgeAbsent(message, acknowledgement);
      }
    } else if (removedByRule.get(message)
        || (expired && !placesRead.get(sightings.place(acknowledgement)))) {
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
        || sightings.position(acknowledgement) > lastDrain) {
      unread++;
      return;
    }
    lost.set(message);
    tally.add(LogAnomaly.LOST, true, () -> Fact.seen(acknowledgement));
    if (lastRead.finished() && trace.inLog(message)) {
      tally.add(
          LogAnomaly.SKIPPED, true, () -> Fact.seen(acknowledgement, trace.firstInLog[message]));
    } else if (lastRead.finished() && beforeLastRead(acknowledgement)) {
      tally.add(LogAnomaly.ERASED, true, () -> thenAbsent(message));
    }
  }

  private void judgeAbsent(int message, int acknowledgement) {
    // A read with no offsets still shows that the message's offset now holds another.
    boolean replaced =
        !lastRead.hasOffsets()
            && sightings.placed(acknowledgement)
            && placesOfSurvivors.get(sightings.place(acknowledgement));
    if ((excuse == null || replaced) && beforeLastRead(acknowledgement)) {
      truncated.set(message);
      tally.add(LogAnomaly.TRUNCATED, true, () -> thenAbsent(message));
    } else {
      undecided++;
    }
  }

  private void judgeUnacknowledged(int message) {
    int delivery = trace.firstDelivery[message];
    if (trace.delivered(message)
        && !trace.inLog(message)
        && lastRead.finished()
        && excuse == null
        && sightings.placed(delivery)
        && !lastRead.expired(sightings, delivery)
        && beforeLastRead(delivery)) {
      tally.add(LogAnomaly.WITHDRAWN, false, () -> thenAbsent(message));
    }
  }

  private List<Fact> thenAbsent(int message) {
    List<Fact> facts =
        new ArrayList<>(Fact.seen(trace.acknowledgement[message], trace.firstDelivery[message]));
    facts.add(new Fact.Absent(message));
    return facts;
  }

  private boolean beforeLastRead(int sighting) {
    return sightings.position(sighting) < history.partner(lastRead.position());
  }

  private @Nullable String excuse() {
    Map<Sightings.Partition, Long> starts = lastRead.starts();
    if (lastRead.removesUnseen()) {
      return "compaction or another rule may remove messages unseen";
    } else if (starts == null) {
      return "the history does not say what retention or compaction removed";
    }
    boolean allPlaced =
        Arrays.stream(trace.acknowledgement)
            .allMatch(it -> it == History.NONE || sightings.placed(it));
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
    for (int message = 0; message < trace.messages; message++) {
      int acknowledgement = trace.acknowledgement[message];
      if (trace.acknowledged(message)
          && trace.delivered(message)
          && sightings.placed(acknowledgement)
          && !trace.copied(message)) {
        int place = sightings.place(acknowledgement);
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
      Fields fields = new Fields(history, end);
      drainsOk &= history.type(end) == Op.Type.OK;
      unfinished |= history.type(end) != Op.Type.OK && !fields.flag(LogOps.DRAINED);
    }
    drained = lastDrain != History.NONE && !unfinished;
  }

  private void readRemovals() {
    for (int at = 0; at < history.size(); at++) {
      if (history.type(at) == Op.Type.OK && history.f(at).equals(LogOps.READ_REMOVED)) {
        new Fields(history, at)
            .vector("the value", history.value(at)).stream()
                .mapToInt(trace::message)
                .filter(message -> message != History.NONE)
                .forEach(removedByRule::set);
      }
    }
  }

  private static String messages(long count) {
    return Words.count(count, "acknowledged message");
  }
}
