package io.mqlab.engine.record.measure;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.SendError;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures the ends of one producer's sends. Times are nanoseconds on the run's clock. */
public final class SendMeter {
  // The meters of many producers share it.
  private final IntervalCounts acknowledged;
  private final OutageDetector gaps = new OutageDetector();
  private final Map<String, ErrorCount> errors = new HashMap<>();
  private long unacknowledged;
  private long refused;
  private long ended;

  public SendMeter() {
    this(new IntervalCounts());
  }

  SendMeter(IntervalCounts shared) {
    acknowledged = shared;
  }

  /** One sort of error, with the first of its kind. */
  public record ErrorCount(SendError example, long count) {
    /** One count for each sort, the commonest first. */
    static List<ErrorCount> sum(Stream<ErrorCount> counts) {
      return counts
          .collect(Collectors.toMap(ErrorCount::sort, it -> it, ErrorCount::plus, TreeMap::new))
          .values()
          .stream()
          .sorted(Comparator.comparingLong(ErrorCount::count).reversed())
          .toList();
    }

    public ErrorCount plus(ErrorCount other) {
      return new ErrorCount(example, count + other.count);
    }

    /** One error can be a refusal at one time, and leave the outcome open at another. */
    private String sort() {
      return example.kind() + " " + example.name();
    }
  }

  public synchronized void acknowledged(
      int topic, int partition, int bytes, long due, long sent, long now) {
    synchronized (acknowledged) {
      acknowledged.count(bytes, now);
      acknowledged.time(now - due, 1);
    }
    gaps.acknowledged(topic, partition, due, sent, now);
    ended++;
  }

  public synchronized void acknowledged(BatchContents batch, long now) {
    synchronized (acknowledged) {
      acknowledged.countAndTime(batch, now);
    }
    gaps.acknowledged(batch.topic(), batch.partition(), batch.dueNanos(0), batch.begunNanos(), now);
    ended += batch.messages();
  }

  public synchronized void unacknowledged(
      int topic, int partition, SendError error, long sent, long now) {
    count(error, 1);
    gaps.unacknowledged(topic, partition, sent, now);
  }

  public synchronized void unacknowledged(BatchContents batch, SendError error, long now) {
    count(error, batch.messages());
    gaps.unacknowledged(batch.topic(), batch.partition(), batch.begunNanos(), now);
  }

  private void count(SendError error, int messages) {
    unacknowledged += messages;
    ended += messages;
    refused += error.refused() ? messages : 0;
    ErrorCount count = new ErrorCount(error, messages);
    errors.merge(count.sort(), count, ErrorCount::plus);
  }

  /** How many sends have ended, well or not. */
  public synchronized long ended() {
    return ended;
  }

  synchronized void moveTo(MeasuredInterval interval, boolean last) {
    if (last) {
      gaps.finish();
    }
    synchronized (acknowledged) {
      acknowledged.moveTo(interval.sent);
    }
    interval.unacknowledged += unacknowledged;
    interval.refused += refused;
    interval.longestOutage = interval.longestOutage.longer(gaps.takeLongest());
    unacknowledged = 0;
    refused = 0;
  }

  public synchronized List<ErrorCount> errors() {
    return List.copyOf(errors.values());
  }
}
