package io.mqlab.kafka.wire;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.SendError;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Takes messages as they fall due, and puts each in a batch of its partition's queue. */
final class BatchBuilder {
  private static final int MOST_TAKEN_AT_ONCE = 4096;
  // Then the network gets its turn, so that no acknowledgement waits long to be timed.
  private static final int MOST_TAKES_IN_A_ROW = 8;
  private static final byte[] READY_MADE = {};

  private final WireSettings settings;
  private final BatchProducer.Messages messages;
  private final BatchProducer.Feed feed;
  private final BatchPool pool;
  private final IntFunction<TopicQueues> topics;
  private final Consumer<PartitionQueue> woken;
  private final boolean readyMade;
  private final boolean oneTopic;

  // The messages that were last taken. Those from "next" on are in no batch yet.
  private final long[] dueNanos;
  private int taken;
  private int next;
  private long sequence;
  private long takenAtNanos;

  // The next message, once it has been drawn.
  private byte @Nullable [] key;
  private byte @Nullable [] body;

  private @Nullable PendingBatch latest;
  private long blockedSince = -1;
  private boolean outOfMemory;
  private boolean over;

  /**
   * Makes a builder.
   *
   * @param woken is told when an idle queue gets a batch
   */
  BatchBuilder(
      WireSettings settings,
      BatchProducer.Messages messages,
      BatchProducer.Feed feed,
      BatchPool pool,
      IntFunction<TopicQueues> topics,
      Consumer<PartitionQueue> woken) {
    this.settings = settings;
    this.messages = messages;
    this.feed = feed;
    this.pool = pool;
    this.topics = topics;
    this.woken = woken;
    this.oneTopic = messages.oneTopic();
    this.readyMade = messages.interchangeable();
    this.dueNanos = new long[Math.min(MOST_TAKEN_AT_ONCE, pool.messagesPerBatch())];
  }

  /** Packs what is due, as far as there is room. */
  void pack(long now) {
    outOfMemory = false;
    for (int takes = 0; placeTaken(now) && !over && takes < MOST_TAKES_IN_A_ROW; takes++) {
      int count = feed.take(dueNanos);
      over = count == BatchProducer.Feed.OVER;
      if (count <= 0) {
        return;
      }
      taken = count;
      next = 0;
      takenAtNanos = feed.nanos();
    }
  }

  /** Whether every message that there will ever be is in a batch. */
  boolean finished() {
    return over && next == taken;
  }

  /** Whether a message awaits a free batch, so that none should linger. */
  boolean outOfMemory() {
    return outOfMemory;
  }

  /** How soon there is more to do, unless an answer makes room first. */
  long nanosUntilWork() {
    if (over || next < taken) {
      return Long.MAX_VALUE;
    }
    // Messages that would only join a lingering batch can wait for the one that fills it.
    PendingBatch open = latest;
    boolean joins = readyMade && oneTopic && open != null && !open.closed;
    return feed.nanosUntilDue(joins && open != null ? open.buffer.unusedRecords() - 1 : 0);
  }

  /** Gives up the messages that are in no batch. */
  void abandon() {
    while (next < taken) {
      giveUpNext("the client still had no room for it when the run ended");
    }
  }

  private boolean placeTaken(long now) {
    while (next < taken) {
      if (placeNext(now)) {
        blockedSince = -1;
        continue;
      }
      blockedSince = blockedSince < 0 ? now : blockedSince;
      if (!outOfMemory || now - blockedSince < settings.blockNanos()) {
        return false;
      }
      giveUpNext("buffer.memory had no room for it within max.block.ms");
      blockedSince = -1;
    }
    return true;
  }

  /** Returns whether it got anywhere. */
  private boolean placeNext(long now) {
    if (body == null) {
      key = messages.nextKey();
      body = readyMade ? READY_MADE : messages.nextBody();
    }
    PartitionQueue queue = topics.apply(messages.topicOf(sequence)).choose(key);
    PendingBatch open = queue.open();
    if (open == null && (open = begin(queue, now)) == null) {
      return false;
    }
    BatchBuffer batch = open.buffer;
    if (readyMade) {
      int count = oneTopic ? Math.min(taken - next, batch.unusedRecords()) : 1;
      batch.restamp(sequence, dueNanos, next, count);
      open.closed = batch.unusedRecords() == 0;
      advance(count);
    } else if (batch.fits(key, body)) {
      batch.append(key, body, sequence, dueNanos, next);
      open.closed = batch.bytes() >= settings.batchBytes();
      advance(1);
    } else {
      open.closed = true;
    }
    latest = open;
    return true;
  }

  private @Nullable PendingBatch begin(PartitionQueue queue, long now) {
    // With no schedule to keep, a longer queue would add nothing but latency.
    if (!feed.paced() && queue.backlog() >= settings.maxInFlight()) {
      return null;
    }
    BatchBuffer batch = pool.take();
    if (batch == null) {
      outOfMemory = true;
      return null;
    }
    if (queue.idle()) {
      woken.accept(queue);
    }
    batch.begin(queue.topic(), queue.partition(), takenAtNanos, System.currentTimeMillis());
    return queue.add(batch, now);
  }

  private void giveUpNext(String why) {
    BatchContents alone = new BatchContents();
    alone.begin(messages.topicOf(sequence), -1, takenAtNanos);
    alone.add(sequence, dueNanos, next, 1, 0);
    feed.unacknowledged(alone, new SendError(SendError.Kind.NOT_SENT, "TimeoutException", why));
    advance(1);
  }

  private void advance(int count) {
    next += count;
    sequence += count;
    body = null;
  }
}
