package io.mqlab.kafka.wire;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.SendError;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** One producer: it packs what is due, and sends what may go. */
final class WireProducer implements PartitionQueue.Outcomes, AutoCloseable {
  // Time-outs, back-offs and throttles are noticed this promptly. Answers and messages, at once.
  private static final long LONGEST_BUSY_WAIT_NANOS = Duration.ofMillis(5).toNanos();
  private static final long LONGEST_IDLE_WAIT_NANOS = Duration.ofMinutes(1).toNanos();

  private final WireSettings settings;
  private final BatchProducer.Messages messages;
  private final ProduceFormat format;
  private final ClusterSockets sockets;
  private final int client;
  private final BatchPool pool;
  private final SplittableRandom random;
  private final List<BrokerPipeline> pipelines = new ArrayList<>();
  private final Map<Integer, TopicQueues> topics = new HashMap<>();
  // The queues that have batches. One that has sent goes to the back, so that none is starved.
  private final Queue<PartitionQueue> busy = new ArrayDeque<>(1);
  private final Set<PartitionQueue> listed = new HashSet<>();
  private final List<PartitionQueue> served = new ArrayList<>();
  private final List<BrokerPipeline> sending = new ArrayList<>();
  private long producerId = RecordBatch.NO_PRODUCER_ID;
  private @Nullable Work work;
  private long lingersUntil;
  private boolean batchFreed;
  private boolean sent;

  private record Work(BatchProducer.Feed feed, BatchBuilder builder) {}

  /** It is that client of the sockets' thread. */
  WireProducer(
      WireSettings settings,
      SendLoop.Job job,
      BatchProducer.Messages messages,
      ProduceFormat format,
      ClusterSockets sockets,
      int client) {
    this.settings = settings;
    this.messages = messages;
    this.format = format;
    this.sockets = sockets;
    this.client = client;
    this.pool = new BatchPool(settings, job, messages, format.headroom());
    this.random = new SplittableRandom(messages.producer());
  }

  /** Gets its id, and connects to the leaders, so that the first message need not. */
  void connect(int topicCount, Deadline forId, Deadline forLeaders) {
    if (settings.idempotent()) {
      producerId = sockets.metadata.awaitProducerId(forId);
    }
    for (int turn = 0; turn < (messages.oneTopic() ? 1 : topicCount); turn++) {
      int topic = messages.topicOf(turn);
      queuesOf(topic);
      for (int partition = 0; partition < sockets.partitionsOf(topic); partition++) {
        pipelineTo(sockets.leaderOf(topic, partition));
      }
    }
    pipelines.forEach(it -> it.connection.await(forLeaders));
  }

  void begin(BatchProducer.Feed feed) {
    work =
        new Work(
            feed, new BatchBuilder(settings, messages, feed, pool, this::queuesOf, this::wake));
  }

  /** Does what it can, and returns when to call again unless a socket is ready before. */
  long turn(long now) {
    BatchBuilder builder = work().builder();
    builder.pack(now);
    batchFreed = false;
    sent = false;
    while (findSenders(now)) {
      gather(now);
      sent = true;
    }
    for (BrokerPipeline pipeline : pipelines) {
      pipeline.flush(now);
    }
    if (sent) {
      // The next batches are made while the broker works on these.
      builder.pack(now);
    }
    long wait =
        Math.min(
            idle() ? LONGEST_IDLE_WAIT_NANOS : LONGEST_BUSY_WAIT_NANOS, builder.nanosUntilWork());
    return batchFreed ? now : Math.min(sockets.nanos() + wait, lingersUntil);
  }

  boolean idle() {
    return busy.isEmpty() && !work().builder().outOfMemory();
  }

  boolean finished() {
    return work().builder().finished() && busy.isEmpty();
  }

  /**
   * For how long each broker that it has just sent to is likely to have work; 0 if that is not
   * known.
   */
  long slackNanos() {
    long slack = Long.MAX_VALUE;
    for (BrokerPipeline pipeline : pipelines) {
      slack = Math.min(slack, pipeline.slackNanos());
    }
    return sent && slack != Long.MAX_VALUE && !work().feed().paced() ? slack : 0;
  }

  /** Otherwise the drain's marker could overtake sends that still lie in a socket. */
  void awaitUnanswered(Deadline deadline) {
    if (settings.acks() == 0) {
      pipelines.forEach(it -> it.connection.awaitEnd(deadline));
    }
  }

  /** Gives up what has no outcome yet. */
  @Override
  public void close() {
    pipelines.forEach(it -> it.connection.close());
    if (work != null) {
      busy.forEach(PartitionQueue::abandon);
      work.builder().abandon();
    }
  }

  private Work work() {
    return Objects.requireNonNull(work);
  }

  private TopicQueues queuesOf(int topic) {
    TopicQueues queues = topics.get(topic);
    if (queues == null) {
      queues =
          new TopicQueues(
              sockets.partitionsOf(topic),
              partition -> new PartitionQueue(topic, partition, settings, producerId, this),
              settings,
              queue -> leaderOf(queue) != null,
              random);
      topics.put(topic, queues);
    }
    queues.growTo(sockets.partitionsOf(topic));
    return queues;
  }

  private @Nullable BrokerPipeline leaderOf(PartitionQueue queue) {
    return pipelineTo(sockets.leaderOf(queue.topic(), queue.partition()));
  }

  /** One to an address that a broker has left ends by its time-outs. */
  private @Nullable BrokerPipeline pipelineTo(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    for (BrokerPipeline pipeline : pipelines) {
      if (ClusterSockets.same(pipeline.node(), node)) {
        return pipeline;
      }
    }
    BrokerPipeline pipeline = new BrokerPipeline(node, client, settings, format, sockets);
    pipelines.add(pipeline);
    return pipeline;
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
      BrokerPipeline pipeline = leaderOf(queue);
      PendingBatch next = pipeline == null ? null : queue.next(pipeline.node().id(), now);
      if (pipeline != null
          && next != null
          && !sending.contains(pipeline)
          && pipeline.hasRoom(now)) {
        long until = next.begunNanos + settings.lingerNanos();
        if (next.closed || until <= now || work().builder().outOfMemory()) {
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
      BrokerPipeline pipeline = leaderOf(queue);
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
    for (BrokerPipeline pipeline : sending) {
      pipeline.endRequest(now);
    }
  }

  @Override
  public void acknowledged(BatchBuffer batch, long firstOffset) {
    work().feed().acknowledged(batch.contents(), firstOffset);
  }

  @Override
  public void unacknowledged(BatchBuffer batch, SendError error) {
    work().feed().unacknowledged(batch.contents(), error);
  }

  @Override
  public void released(BatchBuffer batch) {
    pool.give(batch);
    batchFreed = true;
  }
}
