package io.mqlab.api.app;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** As much of a broker's protocol as lets the relay tell a client's requests apart. */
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

  /** One request, with its whole length. */
  record Request(long bytes, Kind kind) {
    /** For the rest of a connection whose protocol is not the one expected. */
    public static final Request UNREADABLE = new Request(Long.MAX_VALUE, Kind.OTHER);
  }

  /** The request that begins at index 0; null if too little of it is there to tell. */
  @Nullable Request first(ByteBuffer bytes);
}
