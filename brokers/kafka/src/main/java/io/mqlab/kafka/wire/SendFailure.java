package io.mqlab.kafka.wire;

import java.util.EnumSet;
import java.util.Set;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.Errors;

/** Why one attempt to send a batch failed. */
record SendFailure(Errors error, String detail) {
  /**
   * A broker finds these before it appends. Not so NOT_LEADER_OR_FOLLOWER and its like, which it
   * also gives when it loses the lead while it waits for the followers.
   */
  private static final Set<Errors> BEFORE_APPEND =
      EnumSet.of(
          Errors.CLUSTER_AUTHORIZATION_FAILED,
          Errors.INVALID_RECORD,
          Errors.INVALID_REQUIRED_ACKS,
          Errors.INVALID_TIMESTAMP,
          Errors.INVALID_TOPIC_EXCEPTION,
          Errors.MESSAGE_TOO_LARGE,
          Errors.NOT_ENOUGH_REPLICAS,
          Errors.OUT_OF_ORDER_SEQUENCE_NUMBER,
          Errors.RECORD_LIST_TOO_LARGE,
          Errors.TOPIC_AUTHORIZATION_FAILED,
          Errors.UNKNOWN_PRODUCER_ID);

  static SendFailure of(Errors error) {
    return new SendFailure(error, error.message().replaceFirst("\\.$", ""));
  }

  boolean mayHaveAppended() {
    return !BEFORE_APPEND.contains(error);
  }

  /** Whether the leader lacks the batch that should come before this one. */
  boolean outOfSequence() {
    return error == Errors.OUT_OF_ORDER_SEQUENCE_NUMBER || error == Errors.UNKNOWN_PRODUCER_ID;
  }

  boolean retriable() {
    return outOfSequence() || error.exception() instanceof RetriableException;
  }

  /** As the official client would name it. */
  String name() {
    return error.exception().getClass().getSimpleName();
  }
}
