package io.mqlab.engine.run.shard;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A shard's search for what shard 0 has made, on a broker that may be slow to answer. */
final class TopicLookup {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private TopicLookup() {}

  /** Looks again after finding nothing, or getting no answer. A refusal is thrown at once. */
  static <T> Optional<T> until(
      Deadline deadline, BooleanSupplier interrupted, Supplier<Optional<T>> lookup) {
    while (true) {
      try {
        Optional<T> found = lookup.get();
        if (found.isPresent() || deadline.passed()) {
          return found;
        }
        if (deadline.atMost(POLL_INTERVAL).await(interrupted)) {
          break;
        }
      } catch (CannotRunException e) {
        if (!e.unanswered()
            || deadline.passed()
            || deadline.atMost(POLL_INTERVAL).await(interrupted)) {
          throw e;
        }
      }
    }
    throw new CannotRunException("stopped before the load began.");
  }
}
