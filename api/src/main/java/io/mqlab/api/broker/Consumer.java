package io.mqlab.api.broker;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A member of a consumer group, used by one thread. */
public interface Consumer extends AutoCloseable {
  /**
   * Hands over what has arrived, waiting at most so long for the first. It rides out faults. Unless
   * a setting says otherwise, it acknowledges or commits a message only after the handler has
   * returned. What the handler throws ends the poll and is passed on.
   *
   * @throws io.mqlab.api.CannotRunException if it can never succeed, as when access is denied
   */
  void poll(Duration wait, Handler handler);

  /** Ends as a crashed process would: with no commit, acknowledgement or clean close. */
  void kill();

  @Override
  void close();

  /** Takes deliveries. An offset is -1 where the broker has none. */
  @FunctionalInterface
  interface Handler {
    void delivered(int topic, int partition, long offset, byte[] body, byte @Nullable [] header);

    /** They are valid only during the call. */
    default void delivered(Deliveries all) {
      all.copyTo(this);
    }

    /** The consumer's partitions or connection have changed, so its next offsets may jump. */
    default void reassigned() {}
  }
}
