package io.mqlab.check.log;

import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.queue.QueueOps;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.BitSet;
import java.util.List;

/**
 * Finds acknowledged messages that come after a later one of the same producer and partition. A
 * send that was not acknowledged may land at any time.
 *
 * <p>The offsets in acknowledgements are not compared: they also run backwards when a new leader
 * lacks the end of the log, and that is loss, not disorder.
 */
final class OrderCheck {
  private final MessageIndex index;

  /** For each stream, the occurrence so far of the message that was sent last. */
  private final Long2IntOpenHashMap newest = new Long2IntOpenHashMap();

  private OrderCheck(MessageIndex index) {
    this.index = index;
  }

  static void find(MessageIndex index, Guarantee guarantee, AnomalyCounts anomalyCounts) {
    Occurrences occurrences = index.occurrences;
    BitSet reordered = new BitSet();
    OrderCheck received = new OrderCheck(index);
    anomalyCounts.measure(LogAnomaly.REORDERED);
    for (int delivery : index.deliveries) {
      int message = occurrences.message(delivery);
      // What a drain returns has no partition but that of its acknowledgement.
      boolean counts =
          index.firstDelivery[message] == delivery
              && (index.hasPartition(delivery)
                  || index.history.f(occurrences.position(delivery)).equals(QueueOps.DEQUEUE));
      int overtaker = counts ? received.overtakerOf(delivery) : History.NONE;
      if (overtaker != History.NONE) {
        reordered.set(message);
        anomalyCounts.add(
            LogAnomaly.REORDERED,
            guarantee.forbidsReordering(),
            () -> received.evidence(overtaker, delivery));
      }
    }
    if (index.lastRead.hasOffsets() && index.lastRead.finished()) {
      anomalyCounts.measure(LogAnomaly.MISORDERED);
    }
    OrderCheck stored = new OrderCheck(index);
    for (int kept : index.log) {
      int message = occurrences.message(kept);
      int overtaker = occurrences.placed(kept) ? stored.overtakerOf(kept) : History.NONE;
      // An attempt that was given up and retried may land long after the retry.
      if (overtaker != History.NONE
          && !index.copied(message)
          && index.firstInLog[message] == kept) {
        anomalyCounts.add(
            LogAnomaly.MISORDERED,
            guarantee.forbidsReordering() && reordered.get(message),
            () -> stored.evidence(overtaker, kept));
      }
    }
  }

  /** Takes the next occurrence, and returns an earlier one that should have come after it. */
  private int overtakerOf(int occurrence) {
    int message = index.occurrences.message(occurrence);
    long stream = index.stream(occurrence);
    int ahead = newest.getOrDefault(stream, occurrence);
    int aheadSentAt = index.sentAt(index.occurrences.message(ahead));
    if (aheadSentAt <= index.sentAt(message)) {
      newest.put(stream, occurrence);
      return History.NONE;
    }
    boolean promised =
        index.acknowledged(message)
            && index.occurrences.position(index.acknowledgement[message]) < aheadSentAt;
    return promised ? ahead : History.NONE;
  }

  private List<EvidenceStep> evidence(int overtaker, int late) {
    return EvidenceStep.seen(
        index.acknowledgement[index.occurrences.message(late)], overtaker, late);
  }
}
