package io.mqlab.engine.workload.app;

import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.measure.ReceiveMeter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Where the application's results come out. What is seen there is entered in the ledger. */
abstract sealed class Outputs implements AutoCloseable permits TopicOutputs, ListedOutputs {
  final AppContext context;
  private final ReceiveMeter meter;
  private final int bytes;
  private final ThreadSet thread;
  private final AtomicLong items = new AtomicLong();
  private volatile boolean stopped;

  Outputs(AppContext context) {
    this.context = context;
    this.meter = context.workload().meter().receiver(0);
    this.bytes = context.bodyBytes();
    this.thread = context.threads();
  }

  /** Looks once for what is new, and may wait a little. */
  abstract void poll();

  /** Makes the ledger say what is there now, and returns why it could not, if it could not. */
  abstract Optional<String> recount();

  /** After {@link #recount}: adds what the application wrote as it stopped. */
  abstract void addLast();

  /** Whether to leave new results where they are, if reading would take them away. */
  void leaveWaiting(boolean leave) {}

  /** Why the latest look failed, if it did. */
  Optional<String> trouble() {
    return Optional.empty();
  }

  final void follow() {
    thread.start(
        "outputs",
        () -> {
          while (!stopped) {
            poll();
          }
        });
  }

  final void stopFollowing() {
    stopped = true;
    thread.awaitEnd(context.steadyClock().after(Duration.ofSeconds(45)));
  }

  final boolean stopped() {
    return stopped;
  }

  /** The messages or lines that have been seen, with or without an id. */
  final long items() {
    return items.get();
  }

  final void countItem() {
    items.incrementAndGet();
  }

  final void found(int message, int output, int partition) {
    long now = context.clock().nanos();
    if (context.ledger().found(message, output, partition, now / 1_000_000)) {
      meter.received(bytes, context.ledger().dueNanos(message), now);
    }
  }

  @Override
  public void close() {
    stopFollowing();
  }
}
