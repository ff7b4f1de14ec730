package io.mqlab.kafka.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;

/** Waits for the result of a call to the cluster. */
public final class AdminCalls {
  private AdminCalls() {}

  /** The result; or the broker's error, or a time-out, as a {@link KafkaException}. */
  public static <T> T await(Future<T> call, Duration wait) {
    try {
      return call.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e.getCause());
    } catch (java.util.concurrent.TimeoutException e) {
      throw new org.apache.kafka.common.errors.TimeoutException(
          "no answer in " + Words.seconds(wait.toMillis()));
    } catch (InterruptedException e) {
      throw new org.apache.kafka.common.errors.InterruptException(e);
    }
  }

  /** The result, unless the call fails or has none. */
  public static <T> Optional<T> attempt(Future<T> call, Duration wait) {
    try {
      return Optional.ofNullable(await(call, wait));
    } catch (KafkaException e) {
      return Optional.empty();
    }
  }

  /** The cluster's brokers, for the first contact. If that fails, it says why. */
  public static Collection<Node> reach(Admin admin, Map<String, ?> settings, Duration wait) {
    try {
      return await(admin.describeCluster().nodes(), wait);
    } catch (KafkaException e) {
      throw ConnectFailure.explain(settings, e);
    }
  }

  /** Makes the call until it succeeds or time is up. */
  public static <T> Optional<T> retry(Supplier<Future<T>> call, Deadline deadline) {
    do {
      try {
        return Optional.of(await(call.get(), deadline.atMost(Duration.ofSeconds(10)).remaining()));
      } catch (KafkaException e) {
        deadline.atMost(Duration.ofMillis(100)).sleep();
      }
    } while (!deadline.passed());
    return Optional.empty();
  }
}
