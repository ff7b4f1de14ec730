package io.mqlab.kafka.wire;

/**
 * How long answers may pile up while a broker works through a full pipeline, since waking for each
 * costs more than all else. It grows slowly, and shrinks at once if the broker ran out of requests.
 * Where the delay is the network's, answers come together, and it shrinks to nothing.
 */
final class AnswerPause {
  private static final long SHORTEST_NANOS = 20_000;
  private static final long LONGEST_NANOS = 500_000;

  private long nanos = SHORTEST_NANOS;

  /** After each read of answers, with whether any request is still with the broker. */
  void adjust(boolean brokerHasWork) {
    nanos =
        Math.max(
            SHORTEST_NANOS,
            Math.min(LONGEST_NANOS, brokerHasWork ? nanos + nanos / 64 : nanos * 3 / 4));
  }

  long nanos() {
    return nanos;
  }
}
