package io.mqlab.engine.record;

import io.mqlab.api.broker.Partition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What was established after the load, which decides what a missing message means.
 *
 * @param drained every group read to the end, and to a certain end if anything was missing
 * @param disturbed something happened that could have cost the log part of its contents
 * @param logRead the last read of the log from its start finished
 * @param logStarts the first offset left where retention has deleted part of the run; null if the
 *     broker would not say, or the log was {@code cutWithoutRule} where others could reach it
 * @param logEnds the offset after the last, where the broker would say
 * @param removesUnseen compaction or another rule may have taken messages and left no trace
 * @param cutWithoutRule the log lost its start when no known rule allowed that
 */
public record Evidence(
    boolean drained,
    boolean disturbed,
    boolean logRead,
    @Nullable List<Recorder.Place> logStarts,
    List<Recorder.Place> logEnds,
    boolean removesUnseen,
    boolean cutWithoutRule) {

  /** Of a process that did not look at the log. */
  public static Evidence of(boolean drained) {
    return new Evidence(drained, false, false, List.of(), List.of(), false, false);
  }

  /** Whether an absent message can only be lost or, by its offset, be shown to have expired. */
  public boolean explainsAbsence(boolean everyOffsetKnown) {
    return !removesUnseen && logStarts != null && (logStarts.isEmpty() || everyOffsetKnown);
  }

  /** The known {@link #logStarts}. */
  public Map<Partition, Long> starts() {
    return Objects.requireNonNullElse(logStarts, List.<Recorder.Place>of()).stream()
        .collect(Collectors.toMap(Recorder.Place::inPartition, Recorder.Place::offset));
  }
}
