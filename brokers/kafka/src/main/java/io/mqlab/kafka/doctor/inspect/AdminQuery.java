package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Causes;
import io.mqlab.api.Deadline;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.client.ClientErrors;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;

/** Waits for the cluster's answers, and puts a failure as the reason why something is unchecked. */
final class AdminQuery {
  /** How the reason ends when there was no answer at all. */
  static final String LATE = " in time.";

  private AdminQuery() {}

  /**
   * The answer, or why there is none.
   *
   * @param what such as "the topics' settings"
   * @param permission what it takes
   */
  static <T> Observed<T> ask(Future<T> call, Deadline deadline, String what, String permission) {
    try {
      return Observed.of(AdminCalls.await(call, deadline.remaining()));
    } catch (KafkaException e) {
      return Observed.missing(reason(e, what, permission));
    }
  }

  static String reason(Exception error, String what, String permission) {
    if (ClientErrors.isDenial(error)) {
      return "There is no permission to read " + what + ". It takes " + permission + ".";
    }
    return Causes.root(error) instanceof org.apache.kafka.common.errors.TimeoutException
        ? "The cluster did not give " + what + LATE
        : "The cluster did not give " + what + " (" + ClientErrors.describe(error) + ").";
  }

  static <T> Optional<T> maybe(Future<T> call, Deadline deadline) {
    return AdminCalls.attempt(call, deadline.remaining());
  }

  static int millis(Deadline deadline) {
    return (int) Math.max(1, deadline.remaining().toMillis());
  }
}
