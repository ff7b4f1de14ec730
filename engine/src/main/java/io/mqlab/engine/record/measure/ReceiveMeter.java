package io.mqlab.engine.record.measure;

import io.mqlab.api.broker.BatchContents;

/** Measures consumers' first deliveries. Times are nanoseconds on the run's clock. */
public final class ReceiveMeter {
  private final IntervalCounts received = new IntervalCounts();
  private long early;
  private long earliestNanos;

  /** Deliveries before their message was due, which only another machine's clock can explain. */
  public record Early(long messages, long mostNanos) {
    public static final Early NONE = new Early(0, 0);

    public Early plus(Early other) {
      return new Early(messages + other.messages, Math.max(mostNanos, other.mostNanos));
    }
  }

  public synchronized void received(int bytes, long due, long now) {
    received.count(bytes, now);
    received.time(now - due, 1);
    if (now < due) {
      early++;
      earliestNanos = Math.max(earliestNanos, due - now);
    }
  }

  /** They were all handed over at once. */
  public synchronized void received(BatchContents batch, long now) {
    if (batch.messages() > 0) {
      received.countAndTime(batch, now);
    }
  }

  synchronized Early early() {
    return new Early(early, earliestNanos);
  }

  /** For a message that was not sent during the measurement, and so has no latency. */
  public synchronized void received(int bytes, long now) {
    received.count(bytes, now);
  }

  synchronized void moveTo(MeasuredInterval interval) {
    received.moveTo(interval.received);
  }
}
