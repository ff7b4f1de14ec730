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
final class SendLoop implements Lane.Outcomes {
  // Time-outs, back-offs and throttles are noticed this promptly. Answers and messages, at once.
  private static final long LONGEST_WAIT_NANOS = Duration.ofMillis(5).toNanos();

  private final WireSettings settings;
  private final Network network;
  private final BatchPool pool;
  private final BatchProducer.Feed feed;
  private final long producerId;
  private final List<Lanes> topics = new ArrayList<>();
  private final Packer packer;

  // The lanes that have batches. One that has sent goes to the back, so that none is starved.
  private final Queue<Lane> busy = new ArrayDeque<>();
  private final Set<Lane> listed = new HashSet<>();
  private final List<Lane> served = new ArrayList<>();
  private final List<Link> sending = new ArrayList<>();
  private long lingersUntil;
  private boolean batchFreed;

  SendLoop(
      WireSettings settings,
      WireProducer.Job job,
      long producerId,
      Network network,
      BatchPool pool,
      BatchProducer.Feed feed) {
    this.settings = settings;
    this.network = network;
    this.pool = pool;
    this.feed = feed;
    this.producerId = producerId;
    SplittableRandom random = new SplittableRandom(job.producer());
    for (int partitions : job.partitionCounts().values()) {
      List<Lane> lanes = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        lanes.add(new Lane(topics.size(), partition, settings, producerId, this));
      }
      topics.add(new Lanes(lanes, settings, lane -> network.leaderOf(lane) != null, random));
    }
    this.packer = new Packer(settings, job.messages(), feed, pool, topics, this::wake);
  }

  void run(BooleanSupplier closed) {
    try {
      followPartitions();
      while (!closed.getAsBoolean() && !(packer.finished() && busy.isEmpty())) {
        turn();
      }
    } finally {
      busy.forEach(Lane::abandon);
      packer.abandon();
    }
  }

  private void turn() {
    long now = network.nanos();
    if (network.followLeaders(now)) {
      followPartitions();
    }
    packer.pack(now);
    batchFreed = false;
    boolean sent = false;
    while (findSenders(now)) {
      gather(now);
      sent = true;
    }
    network.flush(now);
    if (sent) {
      // The next batches are made while the broker works on these.
      packer.pack(now);
    }
    long wait = Math.min(LONGEST_WAIT_NANOS, packer.nanosUntilWork());
    if (sent && wait > 0 && !feed.paced()) {
      network.doze();
    }
    network.await(batchFreed ? 0 : Math.min(wait, lingersUntil - network.nanos()));
  }

  private void followPartitions() {
    for (int number = 0; number < topics.size(); number++) {
      int topic = number;
      topics
          .get(topic)
          .growTo(
              network.partitionsOf(topic),
              partition -> new Lane(topic, partition, settings, producerId, this));
    }
  }

  private void wake(Lane lane) {
    if (listed.add(lane)) {
      busy.add(lane);
    }
  }

  /** Finds the links that have both room and a batch that should wait no longer. */
  private boolean findSenders(long now) {
    sending.clear();
    lingersUntil = Long.MAX_VALUE;
    for (int left = busy.size(); left > 0; left--) {
      Lane lane = busy.remove();
      lane.expire(now);
      if (lane.idle()) {
        listed.remove(lane);
        continue;
      }
      busy.add(lane);
      Link link = network.leaderOf(lane);
      Delivery next = link == null ? null : lane.next(link.node().id(), now);
      if (link != null && next != null && !sending.contains(link) && link.hasRoom(now)) {
        long until = next.begunNanos + settings.lingerNanos();
        if (next.closed || until <= now || packer.outOfMemory()) {
          sending.add(link);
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
      Lane lane = busy.remove();
      Link link = network.leaderOf(lane);
      Delivery next =
          link != null && sending.contains(link) ? lane.next(link.node().id(), now) : null;
      if (link != null && next != null && link.gather(next)) {
        served.add(lane);
      } else {
        busy.add(lane);
      }
    }
    busy.addAll(served);
    served.clear();
    network.endRequests(now);
  }

  @Override
  public void acknowledged(Batch batch, long firstOffset) {
    feed.acknowledged(batch.manifest(), firstOffset);
  }

  @Override
  public void unacknowledged(Batch batch, SendError error) {
    feed.unacknowledged(batch.manifest(), error);
  }

  @Override
  public void released(Batch batch) {
    pool.give(batch);
    batchFreed = true;
  }
}
