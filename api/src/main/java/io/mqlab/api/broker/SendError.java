package io.mqlab.api.broker;

import java.util.function.UnaryOperator;

/**
 * Why a send was not acknowledged.
 *
 * @param name the same for all errors of one sort, so that they can be counted
 */
public record SendError(Kind kind, String name, String detail) {
  /** In doubt an error is {@link #INDETERMINATE}. */
  public enum Kind {
    /** The broker or its client rejected the message. It was certainly not written. */
    REFUSED,
    /**
     * The broker's answer was no, but it may have written the message, as at an earlier attempt.
     */
    REFUSED_MAYBE_WRITTEN,
    /** The message never left the client, which timed out or was closed. */
    NOT_SENT,
    /** The message may have been written, or may be later. */
    INDETERMINATE
  }

  @Override
  public String toString() {
    return detail.isEmpty() ? name : name + ": " + detail;
  }

  public boolean certainlyNotWritten() {
    return kind == Kind.REFUSED || kind == Kind.NOT_SENT;
  }

  /** Whether it ended in an answer of no, and not in silence. */
  public boolean refused() {
    return kind == Kind.REFUSED || kind == Kind.REFUSED_MAYBE_WRITTEN;
  }

  public SendError scrubbed(UnaryOperator<String> scrub) {
    return new SendError(kind, name, scrub.apply(detail));
  }
}
