package io.mqlab.check.log;

import io.mqlab.check.History;
import it.unimi.dsi.fastutil.ints.IntArrayFIFOQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the poll that passed over each message that the log holds and the group never had. A jump
 * in one consumer's offsets is no skip in itself: the gap may hold nothing of this history's, or
 * another member may read it, sooner or later.
 */
final class SkipCheck {
  /** The group's way through one partition. */
  private static final class PartitionProgress {
    /** The last read's occurrences of what the group never had and has yet to pass, by offset. */
    final IntArrayFIFOQueue ahead = new IntArrayFIFOQueue();

    final Map<Object, Integer> lastPositionOf = new HashMap<>();
    int lastDelivery = History.NONE;

    /** Whether consumers took turns with no reassignment. */
    boolean shared;
  }

  private record Skip(
      int skipped, int before, int reassignment, int after, PartitionProgress progress) {
    List<EvidenceStep> evidence() {
      List<EvidenceStep> steps = new ArrayList<>(EvidenceStep.step(before, reassignment, after));
      steps.add(new EvidenceStep.Seen(skipped));
      return steps;
    }
  }

  private final MessageIndex index;
  private final Occurrences occurrences;
  private final Map<Integer, PartitionProgress> partitions = new HashMap<>();
  private final List<Skip> skips = new ArrayList<>();

  /** For each place, the message that the last read found there. */
  private final int[] survivors;

  private SkipCheck(MessageIndex index, LossCheck losses) {
    this.index = index;
    this.occurrences = index.occurrences;
    survivors = History.none(occurrences.size());
    for (int kept : index.log) {
      int message = occurrences.message(kept);
      if (occurrences.placed(kept)) {
        survivors[occurrences.place(kept)] = message;
        if (index.firstInLog[message] == kept && losses.passedOver(message)) {
          partitions
              .computeIfAbsent(occurrences.partition(kept), unused -> new PartitionProgress())
              .ahead
              .enqueue(kept);
        }
      }
    }
  }

  static void find(MessageIndex index, LossCheck losses, AnomalyCounts counts) {
    if (!index.lastRead.finished() || !index.lastRead.hasOffsets()) {
      return;
    }
    if (losses.everyLossKnown()) {
      counts.measure(LogAnomaly.SKIPPED_UNACKNOWLEDGED);
      if (index.reassignments.recorded()) {
        counts.measure(LogAnomaly.SKIPPED.parts().toArray(LogAnomaly[]::new));
      }
    }
    SkipCheck search = new SkipCheck(index, losses);
    for (int delivery : index.deliveries) {
      PartitionProgress progress = search.partitions.get(index.occurrences.partition(delivery));
      if (progress != null && index.occurrences.placed(delivery)) {
        search.follow(progress, delivery);
      }
    }
    search.skips.forEach(skip -> search.classify(skip, counts));
  }

  private void follow(PartitionProgress progress, int delivery) {
    Object process = index.process(delivery);
    int at = occurrences.position(delivery);
    int before = progress.lastDelivery;
    int reassignment =
        index.reassignments.between(
            process, progress.lastPositionOf.getOrDefault(process, History.NONE), at);
    if (reassignment == History.NONE
        && before != History.NONE
        && !index.process(before).equals(process)) {
      reassignment =
          index.reassignments.between(index.process(before), occurrences.position(before), at);
      progress.shared |= reassignment == History.NONE;
    }
    // An offset in a part of the log that was later cut off passes nothing in what remains.
    boolean survived = survivors[occurrences.place(delivery)] == occurrences.message(delivery);
    while (survived
        && !progress.ahead.isEmpty()
        && occurrences.offset(progress.ahead.firstInt()) < occurrences.offset(delivery)) {
      skips.add(new Skip(progress.ahead.dequeueInt(), before, reassignment, delivery, progress));
    }
    progress.lastDelivery = delivery;
    progress.lastPositionOf.put(process, at);
  }

  private void classify(Skip skip, AnomalyCounts counts) {
    if (!index.acknowledged(occurrences.message(skip.skipped()))) {
      counts.add(LogAnomaly.SKIPPED_UNACKNOWLEDGED, false, skip::evidence);
    } else if (skip.reassignment() != History.NONE) {
      counts.add(LogAnomaly.SKIPPED_AFTER_REASSIGNMENT, true, skip::evidence);
    } else if (index.reassignments.recorded()
        && skip.before() != History.NONE
        && !skip.progress().shared) {
      // In a shared partition, the message may have gone to a member that died only later.
      counts.add(LogAnomaly.SKIPPED_WITHOUT_REASSIGNMENT, true, skip::evidence);
    }
  }
}
