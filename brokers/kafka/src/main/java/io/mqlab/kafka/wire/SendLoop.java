package io.mqlab.kafka.wire;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.SendError;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** A producer at work: it packs what is due, sends what may go, and waits for either to change. */
final class SendLoop implements PartitionQueue.Outcomes {
  // Time-outs, back-offs and throttles are noticed this promptly. Answers and messages, at once.
  private static final long LONGEST_WAIT_NANOS = Duration.ofMillis(5).toNanos();

  private final WireSettings settings;
  private final BrokerConnections connections;
  private final BatchPool pool;
  private final BatchProducer.Feed feed;

  private final List<TopicQueues> topics = new ArrayList<>();
  private final BatchBuilder builder;

  // The queues that have batches. One that has sent goes to the back, so that none is starved.
  private final Queue<PartitionQueue> busy = new ArrayDeque<>();
  private final Set<PartitionQueue> listed = new HashSet<>();
  private final List<PartitionQueue> served = new ArrayList<>();
  private final List<BrokerPipeline> sending = new ArrayList<>();
  private long lingersUntil;
  private boolean batchFreed;

  SendLoop(
      WireSettings settings,
      WireProducer.Job job,
      long producerId,
      BrokerConnections connections,
      BatchPool pool,
      BatchProducer.Feed feed) {
    this.settings = settings;
    this.connections = connections;
    this.pool = pool;
    this.feed = feed;

    SplittableRandom random = new SplittableRandom(job.producer());
    for (int partitions : job.partitionCounts().values()) {
      int topic = topics.size();
      topics.add(
          new TopicQueues(
              partitions,
              partition -> new PartitionQueue(topic, partition, settings, producerId, this),
              settings,
              queue -> connections.leaderOf(queue) != null,
              random));
    }
    this.builder = new BatchBuilder(settings, job.messages(), feed, pool, topics, this::wake);
  }

  void run(BooleanSupplier closed) {
    try {
      followPartitions();
      while (!closed.getAsBoolean() && !(builder.finished() && busy.isEmpty())) {
        turn();
      }
    } finally {
      busy.forEach(PartitionQueue::abandon);
      builder.abandon();
    }
  }

  private void turn() {
    long now = connections.nanos();
    if (connections.followLeaders(now)) {
      followPartitions();
    }
    builder.pack(now);
    batchFreed = false;
    boolean sent = false;
    while (findSenders(now)) {
      gather(now);
      sent = true;
    }
    connections.flush(now);
    if (sent) {
      // The next batches are made while the broker works on these.
      builder.pack(now);
    }
    long wait = Math.min(LONGEST_WAIT_NANOS, builder.nanosUntilWork());
    if (sent && wait > 0 && !feed.paced()) {
      connections.coalesceAnswers();
    }
    connections.await(batchFreed ? 0 : Math.min(wait, lingersUntil - connections.nanos()));
  }

  private void followPartitions() {
    for (int topic = 0; topic < topics.size(); topic++) {
      topics.get(topic).growTo(connections.partitionsOf(topic));
    }
  }

  private void wake(PartitionQueue queue) {
    if (listed.add(queue)) {
      busy.add(queue);
    }
  }

  /** Finds the pipelines that have both room and a batch that should wait no longer. */
  private boolean findSenders(long now) {
    sending.clear();
    lingersUntil = Long.MAX_VALUE;
    for (int left = busy.size(); left > 0; left--) {
      PartitionQueue queue = busy.remove();
      queue.expire(now);
      if (queue.idle()) {
        listed.remove(queue);
        continue;
      }
      busy.add(queue);
      BrokerPipeline pipeline = connections.leaderOf(queue);
      PendingBatch next = pipeline == null ? null : queue.next(pipeline.node().id(), now);
      if (pipeline != null
          && next != null
          && !sending.contains(pipeline)
          && pipeline.hasRoom(now)) {
        long until = next.begunNanos + settings.lingerNanos();
        if (next.closed || until <= now || builder.outOfMemory()) {
          sending.add(pipeline);
        } else {
          lingersUntil = Math.min(lingersUntil, until);
        }
      }
    }
    return !sending.isEmpty();
  }

  /**
   * Makes one request for each of them. As with the official client, lingering batches go along.
   */
  private void gather(long now) {
    for (int left = busy.size(); left > 0; left--) {
      PartitionQueue queue = busy.remove();
      BrokerPipeline pipeline = connections.leaderOf(queue);
      PendingBatch next =
          pipeline != null && sending.contains(pipeline)
              ? queue.next(pipeline.node().id(), now)
              : null;
      if (pipeline != null && next != null && pipeline.gather(next)) {
        served.add(queue);
      } else {
        busy.add(queue);
      }
    }
    busy.addAll(served);
    served.clear();
    connections.endRequests(now);
  }

  @Override
  public void acknowledged(BatchBuffer batch, long firstOffset) {
    feed.acknowledged(batch.contents(), firstOffset);
  }

  @Override
  public void unacknowledged(BatchBuffer batch, SendError error) {
    feed.unacknowledged(batch.contents(), error);
  }

  @Override
  public void released(BatchBuffer batch) {
    pool.give(batch);
    batchFreed = true;
  }
}
