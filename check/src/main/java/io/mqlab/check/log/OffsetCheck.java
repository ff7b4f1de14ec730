package io.mqlab.check.log;

import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Finds where offsets and messages are not one to one. Gaps between offsets mean nothing. */
final class OffsetCheck {
  private OffsetCheck() {}

  /**
   * Two messages at one offset. A guarantee speaks of messages, so this breaks it only where an
   * acknowledged one was lost or truncated: the other kind may come and go, and a copy may survive.
   */
  static void findReused(MessageIndex index, LossCheck losses, AnomalyCounts counts) {
    Occurrences occurrences = index.occurrences;
    Int2IntLinkedOpenHashMap rivals = new Int2IntLinkedOpenHashMap();
    for (int occurrence = 0; occurrence < occurrences.size(); occurrence++) {
      int place = occurrences.place(occurrence);
      int message = occurrences.message(occurrence);
      if (place != History.NONE
          && message != occurrences.message(place)
          && (!rivals.containsKey(place)
              || (losses.lostOrTruncated(message)
                  && !losses.lostOrTruncated(occurrences.message(rivals.get(place)))))) {
        rivals.put(place, occurrence);
      }
    }
    counts.measure(LogAnomaly.REUSED_OFFSET);
    for (var entry : rivals.int2IntEntrySet()) {
      int first = entry.getIntKey();
      int rival = entry.getIntValue();
      boolean harmful =
          losses.lostOrTruncated(occurrences.message(first))
              || losses.lostOrTruncated(occurrences.message(rival));
      counts.add(LogAnomaly.REUSED_OFFSET, harmful, () -> EvidenceStep.seen(first, rival));
    }
  }

  /** One message at two offsets, as a retry leaves it. It is a duplicate once both are read. */
  static void findCopied(MessageIndex index, Guarantee guarantee, AnomalyCounts counts) {
    Occurrences occurrences = index.occurrences;
    BitSet readFromTwo = new BitSet();
    for (int delivery : index.deliveries) {
      int first = index.firstDelivery[occurrences.message(delivery)];
      if (occurrences.placed(first)
          && occurrences.placed(delivery)
          && occurrences.place(first) != occurrences.place(delivery)) {
        readFromTwo.set(occurrences.message(delivery));
      }
    }
    counts.measure(LogAnomaly.COPIED);
    for (int message : IntStream.range(0, index.messages).filter(index::copied).toArray()) {
      counts.add(
          LogAnomaly.COPIED,
          guarantee.forbidsDuplicates() && readFromTwo.get(message),
          () -> EvidenceStep.seen(index.firstPlaced[message], index.elsewhere[message]));
    }
  }
}
