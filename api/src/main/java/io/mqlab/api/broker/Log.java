package io.mqlab.api.broker;

import io.mqlab.api.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The ability of a broker that keeps messages after they are read. */
public interface Log {
  /** Reads all that remains of this run's part of the topics, and says whether it finished. */
  boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp);

  /**
   * For each partition from which retention has deleted part of this run, the first offset left.
   * Empty if the broker will not say.
   */
  Optional<Map<Partition, Long>> startOffsets(Deadline deadline);

  /** The bytes that one replica of the topics takes on disk, if the broker will say. */
  default OptionalLong storedBytes(Deadline deadline) {
    return OptionalLong.empty();
  }

  /** Whether the broker may drop a message because a later one has the same key. */
  boolean compacted();

  /**
   * Where each partition now begins and ends; empty if the broker will not say. It is asked every
   * few seconds under load, so it must be cheap.
   */
  default Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
    return Optional.empty();
  }

  /** Empty if it is not known. Nothing that leaves the log unread is then excused. */
  default Optional<Retention> retention() {
    return Optional.empty();
  }

  /** The first offset that is left, and the one after the last. */
  record Bounds(long start, long end) {}

  /**
   * A partition's oldest messages may be deleted at this age, or while this much remains. {@link
   * Long#MAX_VALUE} is no limit.
   */
  record Retention(long ageMs, long bytes) {
    /** Whether it allows nothing at all to be deleted from a topic of this age. */
    public boolean spares(long topicAgeMs) {
      // With room for the topic's making, and for clocks that differ.
      return bytes == Long.MAX_VALUE && ageMs > topicAgeMs + Duration.ofHours(1).toMillis();
    }
  }
}
