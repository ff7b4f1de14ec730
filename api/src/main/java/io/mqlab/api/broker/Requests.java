package io.mqlab.api.broker;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * As much of a broker's protocol as lets the relay tell a client's requests apart. As an ability of
 * a {@link Broker}, it allows the faults on single requests.
 */
@FunctionalInterface
public interface Requests {

  /** What a request is for. */
  enum Kind {
    /** It carries messages to the broker. */
    SEND,
    /** It tells the broker that the client is done with messages. */
    COMMIT,
    OTHER
  }

  /**
   * One request.
   *
   * @param bytes its whole length
   * @param name one of {@link #names}, or empty
   * @param client what the sender calls itself on all its connections, or empty
   */
  record Request(long bytes, Kind kind, String name, String client) {
    /** For the rest of a connection whose protocol is not the one expected. */
    public static final Request UNREADABLE = new Request(Long.MAX_VALUE, Kind.OTHER);

    public Request(long bytes, Kind kind) {
      this(bytes, kind, "", "");
    }
  }

  /** The request that begins at index 0; null if it takes more, of up to 256 bytes, to tell. */
  @Nullable Request first(ByteBuffer bytes);

  /** The requests that a user may aim a fault at. */
  default List<String> names() {
    return List.of();
  }

  /** Those of them that bear on what becomes of a message. The seed chooses among these. */
  default List<String> usualNames() {
    return names();
  }

  /** Whether a client waits for an answer to it. */
  default boolean isAnswered(String name) {
    return true;
  }
}
