package io.mqlab.result.run;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run of the user's application adds to its result. The instances' lives are among the
 * nodes'.
 *
 * @param deadLetters acknowledged messages that it gave up on; null if no place for them was named
 * @param dropped those of the unread messages that it passed over, perhaps on purpose
 * @param exits how often an instance ended by itself
 * @param logEnd the last lines of the instance that ended most often, or else of the first
 */
public record AppResult(
    int instances,
    @Nullable Long deadLetters,
    long dropped,
    long exits,
    List<Recovery> recoveries,
    List<String> logEnd) {

  /** From a fault's heal until newer messages came out of every partition or instance. */
  public record Recovery(long faultStartMs, long recoveryMs) {}

  /** Empty if it was not seen. */
  public Optional<Long> recoveryMs(FaultRecord fault) {
    return recoveries.stream()
        .filter(it -> it.faultStartMs() == fault.startMs())
        .map(Recovery::recoveryMs)
        .findFirst();
  }
}
