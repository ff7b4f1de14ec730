package io.mqlab.api.broker;

import java.util.Arrays;

/** Which messages are in a batch, in order. It is reused once the batch has ended. */
public final class BatchContents {
  private long[] dueNanos = new long[1];
  // Messages with consecutive sequence numbers form a run. Most batches are a single one.
  private long[] runStarts = new long[1];
  private int[] runLengths = new int[1];
  private int runs;
  private int messages;
  private long bodyBytes;
  private int topic;
  private int partition;
  private long begunNanos;

  /** Empties it for a new batch. A partition that is not known is -1. */
  public void begin(int topic, int partition, long nowNanos) {
    this.topic = topic;
    this.partition = partition;
    this.begunNanos = nowNanos;
    runs = 0;
    messages = 0;
    bodyBytes = 0;
  }

  /** Adds consecutive messages of one size, whose times stand in the array from that index on. */
  public void add(long firstSequence, long[] due, int from, int count, int bytesEach) {
    if (messages + count > dueNanos.length) {
      dueNanos = Arrays.copyOf(dueNanos, Math.max(messages + count, 2 * messages));
    }
    System.arraycopy(due, from, dueNanos, messages, count);
    messages += count;
    bodyBytes += (long) count * bytesEach;
    if (runs > 0 && runStarts[runs - 1] + runLengths[runs - 1] == firstSequence) {
      runLengths[runs - 1] += count;
      return;
    }
    if (runs == runStarts.length) {
      runStarts = Arrays.copyOf(runStarts, 2 * runs);
      runLengths = Arrays.copyOf(runLengths, 2 * runs);
    }
    runStarts[runs] = firstSequence;
    runLengths[runs++] = count;
  }

  public int topic() {
    return topic;
  }

  public int partition() {
    return partition;
  }

  /** When the client took up the first message. */
  public long begunNanos() {
    return begunNanos;
  }

  public int messages() {
    return messages;
  }

  public long bodyBytes() {
    return bodyBytes;
  }

  public long dueNanos(int message) {
    return dueNanos[message];
  }

  public int runs() {
    return runs;
  }

  public long firstSequence(int run) {
    return runStarts[run];
  }

  public int length(int run) {
    return runLengths[run];
  }
}
