package io.mqlab.cli.kafkatools;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.cli.command.Interruption;
import io.mqlab.engine.ThreadSet;
import io.mqlab.kafka.tools.ToolClients;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Watches a command's threads for Ctrl-C and for a cluster that is not there. It asks the cluster
 * only when nothing comes of the work, so a healthy run pays nothing and is timed like Kafka's.
 */
final class ToolSupervisor {
  private static final Duration SILENCE = Duration.ofSeconds(4);
  private static final Duration STOP_TIME = Duration.ofSeconds(3);
  private static final long POLL_NANOS = Duration.ofMillis(50).toNanos();
  // For a subscription by pattern. Any name serves to learn whether a broker answers.
  private static final String ANY_TOPIC = "__consumer_offsets";

  private final ThreadSet.Failure failure = new ThreadSet.Failure();
  private final ThreadSet workers = new ThreadSet(failure);
  private final ThreadSet inquiry = new ThreadSet(failure);
  private final BooleanSupplier interrupted = Interruption.watch(() -> {});
  private final ToolClients clients;
  private final @Nullable String topic;
  private final ToolOutput output;
  private volatile @Nullable CannotRunException unreachable;
  private volatile boolean topicMissing;

  ToolSupervisor(ToolClients clients, @Nullable String topic, ToolOutput output) {
    this.clients = clients;
    this.topic = topic;
    this.output = output;
  }

  void start(String name, Runnable work) {
    workers.start(name, work);
  }

  /**
   * Waits until the work has ended, or has been stopped for Ctrl-C or the failure of a thread.
   *
   * @param answered whether the work has had an answer from a broker
   * @throws CannotRunException if the cluster cannot be reached
   */
  void await(BooleanSupplier answered, Runnable stop) {
    Deadline silence = Clock.SYSTEM.after(SILENCE);
    waitUntil(() -> workEnded() || silence.passed());
    if (!answered.getAsBoolean() && !interrupted()) {
      inquiry.start("inquiry", this::inquire);
      waitUntil(() -> inquiry.ended() || answered.getAsBoolean());
      if (!answered.getAsBoolean()) {
        explainSilence();
      }
    }
    waitUntil(this::workEnded);
    if (!workers.ended()) {
      stop.run();
      Clock.SYSTEM.after(STOP_TIME).await(workers::ended);
    }
  }

  /** A client that is waiting for a frozen broker overruns any time limit on its closing. */
  void closeOrAbandon(Runnable close) {
    ThreadSet closing = new ThreadSet(failure);
    closing.start("closing", close);
    Clock.SYSTEM.after(STOP_TIME).await(closing::ended);
  }

  boolean interrupted() {
    return interrupted.getAsBoolean();
  }

  /** Throws whatever ended a thread early. */
  void rethrow() {
    failure.get().ifPresent(ExceptionUtils::rethrow);
  }

  private boolean workEnded() {
    return workers.ended() || failure.get().isPresent();
  }

  private void waitUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && !interrupted()) {
      Clock.SYSTEM.pause(POLL_NANOS);
    }
  }

  private void inquire() {
    try {
      topicMissing = clients.lacks(topic == null ? ANY_TOPIC : topic) && topic != null;
    } catch (CannotRunException e) {
      unreachable = e;
    }
  }

  private void explainSilence() {
    if (unreachable != null) {
      throw unreachable;
    }
    if (topicMissing) {
      output.note("the topic " + topic + " does not exist.");
    }
  }
}
