package io.mqlab.check.log;

import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * Finds duplicates, and for those that come from one offset, whether a reassignment came between. A
 * step back to an offset that the group has not had, or that now holds another message, is none.
 */
final class DuplicateCheck {
  private final MessageIndex index;
  private final Occurrences occurrences;
  private final AnomalyCounts counts;
  private final boolean forbidden;

  /** For a message and a place, the latest delivery. First deliveries are not entered. */
  private final Long2IntOpenHashMap latest = new Long2IntOpenHashMap();

  private DuplicateCheck(MessageIndex index, Guarantee guarantee, AnomalyCounts counts) {
    this.index = index;
    this.occurrences = index.occurrences;
    this.counts = counts;
    this.forbidden = guarantee.forbidsDuplicates();
  }

  static void find(MessageIndex index, Guarantee guarantee, AnomalyCounts counts) {
    counts.measure(LogAnomaly.DUPLICATED, LogAnomaly.REPEATED);
    if (index.reassignments.recorded()) {
      counts.measure(LogAnomaly.REPEATED.parts().toArray(LogAnomaly[]::new));
    }
    DuplicateCheck check = new DuplicateCheck(index, guarantee, counts);
    for (int delivery : index.deliveries) {
      int first = index.firstDelivery[index.occurrences.message(delivery)];
      if (delivery != first) {
        check.duplicate(first, delivery);
      }
    }
  }

  private void duplicate(int first, int delivery) {
    counts.add(LogAnomaly.DUPLICATED, forbidden, () -> EvidenceStep.seen(first, delivery));
    if (!occurrences.placed(delivery)) {
      return;
    }
    int place = occurrences.place(delivery);
    long copy = Occurrences.pair(occurrences.message(delivery), place);
    int earlier =
        latest.getOrDefault(copy, occurrences.place(first) == place ? first : History.NONE);
    latest.put(copy, delivery);
    if (earlier != History.NONE) {
      repeat(earlier, delivery);
    }
  }

  private void repeat(int earlier, int delivery) {
    counts.add(LogAnomaly.REPEATED, forbidden, () -> EvidenceStep.seen(earlier, delivery));
    if (!index.reassignments.recorded()) {
      return;
    }
    int from = occurrences.position(earlier);
    int to = occurrences.position(delivery);
    // Where consumers share a partition, only the one that dies is reassigned.
    int reassignment =
        Math.max(
            index.reassignments.between(index.process(delivery), from, to),
            index.reassignments.between(index.process(earlier), from, to));
    LogAnomaly kind =
        reassignment != History.NONE
            ? LogAnomaly.REPEATED_AFTER_REASSIGNMENT
            : index.process(earlier).equals(index.process(delivery))
                ? LogAnomaly.REPEATED_WITHOUT_REASSIGNMENT
                : LogAnomaly.REPEATED_BY_ANOTHER;
    counts.add(kind, forbidden, () -> EvidenceStep.step(earlier, reassignment, delivery));
  }
}
