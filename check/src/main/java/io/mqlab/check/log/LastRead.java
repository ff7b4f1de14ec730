package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.queue.QueueOps;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the last read of the log from its start can prove.
 *
 * @param position its completion, or {@link History#NONE} if there was none
 * @param starts where retention has deleted something, the first offset left; null if not known
 */
record LastRead(
    int position,
    boolean finished,
    boolean hasOffsets,
    @Nullable Map<Occurrences.Partition, Long> starts,
    boolean removesUnseen) {

  static LastRead of(History history) {
    int at = history.size() - 1;
    while (at >= 0 && !(history.isInvocation(at) && history.f(at).equals(QueueOps.READ_LOG))) {
      at--;
    }
    int end = at < 0 ? History.NONE : history.partner(at);
    if (end == History.NONE) {
      return new LastRead(History.NONE, false, false, null, false);
    }
    LineFields fields = new LineFields(history, end);
    return new LastRead(
        end,
        history.type(end) == Op.Type.OK,
        fields.has(LogOps.PARTITIONS),
        fields.has(LogOps.STARTS) ? starts(fields) : null,
        fields.flag(LogOps.REMOVES_UNSEEN));
  }

  static Occurrences.Partition partitionOf(Map<?, ?> entry) {
    return new Occurrences.Partition(entry.get(LogOps.TOPIC), entry.get(LogOps.PARTITION));
  }

  private static Map<Occurrences.Partition, Long> starts(LineFields fields) {
    Map<Occurrences.Partition, Long> starts = new HashMap<>();
    for (Map<?, ?> entry : fields.maps(LogOps.STARTS)) {
      starts.put(partitionOf(entry), fields.offset(entry.get(LogOps.OFFSET)));
    }
    return starts;
  }

  /** Whether retention is known to have deleted the place of the occurrence. */
  boolean expired(Occurrences occurrences, int occurrence) {
    return starts != null
        && occurrences.placed(occurrence)
        && occurrences.offset(occurrence) < starts.getOrDefault(occurrences.where(occurrence), 0L);
  }
}
