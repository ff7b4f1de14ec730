package io.mqlab.engine.workload.app;

import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.app.AppSession;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.record.app.AppLedger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Results, or dead letters, in topics or queues. */
final class TopicOutputs extends Outputs {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final Duration STANDSTILL = Duration.ofSeconds(15);

  private final List<String> topics;
  private final boolean deadLetters;
  private AppSession.Reader reader;
  private volatile boolean leaving;

  TopicOutputs(AppContext context, List<String> topics, boolean deadLetters) {
    super(context);
    this.topics = topics;
    this.deadLetters = deadLetters;
    this.reader = context.session().reader(topics);
  }

  /** A long log takes long to read, so only a standstill ends that. */
  static boolean readToEnd(
      AppContext context, AppSession.Reader reader, AppSession.Handler handler) {
    AtomicLong read = new AtomicLong();
    StallDetector stall = new StallDetector(read::get, STANDSTILL, context.clock());
    Deadline deadline = context.clock().after(Duration.ofMinutes(10));
    return reader.readToEnd(
        (topic, partition, offset, parts) -> {
          read.incrementAndGet();
          handler.found(topic, partition, offset, parts);
        },
        () -> stall.tooLong() || deadline.passed() || context.supervisor().outOfTime());
  }

  @Override
  void poll() {
    if (leaving) {
      reader.pause();
      context.steadyClock().after(POLL_TIME).sleep();
    } else {
      reader.poll(POLL_TIME, this::take);
    }
  }

  @Override
  void leaveWaiting(boolean leave) {
    leaving = leave && !context.session().keepsLog();
  }

  /** A log may have lost what it once held, so it is read again from its start. */
  @Override
  Optional<String> recount() {
    if (context.session().keepsLog() && !deadLetters) {
      reader.close();
      reader = context.session().reader(topics);
      context.ledger().clearResults();
    }
    return readToEnd(context, reader, this::take)
        ? Optional.empty()
        : Optional.of(
            Words.list(topics)
                + " could not be read to the end"
                + (context.session().keepsLog() ? ", as when a transaction is left open" : ""));
  }

  @Override
  void addLast() {
    readToEnd(context, reader, this::take);
  }

  @Override
  public void close() {
    super.close();
    reader.close();
  }

  private void take(String topic, int partition, long offset, List<byte[]> parts) {
    int output = deadLetters ? AppLedger.DEAD_LETTERS : topics.indexOf(topic);
    countItem();
    context.messagesIn(parts).forEach((int message) -> found(message, output, partition));
  }
}
