package io.mqlab.api.broker;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A sending client, used by one thread. */
public interface Producer extends AutoCloseable {
  /**
   * Starts a send, and blocks only while the client has no room. The callback is called exactly
   * once, on any thread.
   *
   * @param header the envelope, when the body does not hold it
   */
  void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback);

  /**
   * Lets the client keep sends back until {@link #uncork}, so as to write several at once. The
   * caller uncorks before it waits for anything but {@link #send}.
   *
   * @return whether the client makes use of this
   */
  default boolean cork() {
    return false;
  }

  /** Whether, on a healthy cluster, {@link #send} blocks only where {@link #hasRoom} says so. */
  default boolean sharesThread() {
    return false;
  }

  /** False if {@link #send} would block until another send has ended. */
  default boolean hasRoom() {
    return true;
  }

  /** Writes what has been kept back. */
  default void uncork() {}

  /** The node to which the client now sends each partition's messages, as far as it knows. */
  default Map<Integer, String> routes(int topic) {
    return Map.of();
  }

  /** How the client has been compressing; empty if it has not. */
  default Optional<Compression> compression() {
    return Optional.empty();
  }

  /** The bytes that the client has written to its sockets, if it counts them. */
  default OptionalLong bytesSent() {
    return OptionalLong.empty();
  }

  /** Ends as a crashed process would: with no flush or clean close. Otherwise as {@link #close}. */
  default void kill() {
    close();
  }

  /** Abandons the sends in flight, and calls back for each. Any thread may call it, repeatedly. */
  @Override
  void close();

  /** The end of one send. A partition or offset that is not known is -1. */
  interface Callback {
    void acknowledged(int partition, long offset);

    void unacknowledged(int partition, SendError error);
  }

  /** Bytes before compression for each byte after it, and the bytes compressed at a time. */
  record Compression(double ratio, double batchBytes) {
    /** The lower ratio, with the larger batch. */
    public Compression leastFlattering(Compression other) {
      return new Compression(Math.min(ratio, other.ratio), Math.max(batchBytes, other.batchBytes));
    }
  }
}
