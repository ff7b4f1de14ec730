package io.mqlab.cli.kafkatools;

import io.mqlab.api.Clock;
import io.mqlab.kafka.tools.ToolConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** The consumers of one group, which read until they have enough between them or nothing comes. */
final class ConsumerGroupRun {
  private static final Duration POLL_TIME = Duration.ofMillis(100);

  /** Times are by the calendar; the length between them is from a monotonic clock. */
  record Result(
      long startMs,
      long endMs,
      long joinMs,
      boolean timedOut,
      List<ReadMeter> members,
      List<Map<String, Object>> metrics) {
    ReadMeter.Amount amount() {
      return ReadMeter.sum(members).amount();
    }
  }

  /** Where one consumer stood at some moment. */
  record Mark(long atMs, ReadMeter.Amount amount, long joinMs) {}

  private final long wanted;
  private final long timeoutMs;
  private final long intervalMs;
  private final boolean keepMetrics;
  private final ConsumerLines lines;
  private final long startMs = System.currentTimeMillis();
  private final long startOnClock = Clock.SYSTEM.millis();
  private final JoinTime joinTime = new JoinTime(startMs);
  private final AtomicLong read = new AtomicLong();
  private final AtomicLong lastReadMs = new AtomicLong(startMs);
  private final AtomicLong endMs = new AtomicLong();
  private final Map<Integer, Map<String, Object>> metrics = new ConcurrentSkipListMap<>();
  private volatile boolean stopped;
  private volatile boolean timedOut;
  private volatile boolean joined;

  /** Starts the clock. */
  ConsumerGroupRun(
      long wanted, long timeoutMs, long intervalMs, boolean keepMetrics, ConsumerLines lines) {
    this.wanted = wanted;
    this.timeoutMs = timeoutMs;
    this.intervalMs = intervalMs;
    this.keepMetrics = keepMetrics;
    this.lines = lines;
  }

  Result run(
      List<ToolConsumer> consumers,
      BiConsumer<ToolConsumer, IntConsumer> subscription,
      ToolSupervisor supervisor) {
    List<ReadMeter> meters = new ArrayList<>();
    Phaser allStopped = new Phaser(consumers.size());
    for (ToolConsumer consumer : consumers) {
      Member member = new Member(meters.size(), consumer);
      meters.add(member.meter);
      supervisor.start("consumer-" + member.index, () -> member.run(subscription, allStopped));
    }
    supervisor.await(() -> joined, () -> stopped = true);
    if (read.get() == 0) {
      supervisor.rethrow();
    }
    return new Result(
        startMs,
        allStopped.getPhase() > 0 ? endMs.get() : nowMs(),
        joinTime.totalMs(),
        timedOut && read.get() < wanted,
        meters,
        List.copyOf(metrics.values()));
  }

  private long nowMs() {
    return startMs + Clock.SYSTEM.millis() - startOnClock;
  }

  private final class Member {
    private final int index;
    private final ToolConsumer consumer;
    private final ReadMeter meter = new ReadMeter();
    private final ToolConsumer.Handler handler = meter::read;
    private final JoinTime ownJoinTime = new JoinTime(startMs);
    private Mark reported = new Mark(startMs, meter.amount(), 0);

    Member(int index, ToolConsumer consumer) {
      this.index = index;
      this.consumer = consumer;
    }

    void run(BiConsumer<ToolConsumer, IntConsumer> subscription, Phaser allStopped) {
      try (consumer) {
        try {
          subscription.accept(consumer, this::shareChanged);
          while (read.get() < wanted && !stopped) {
            poll();
          }
        } finally {
          stopped = true;
          if (read.get() < wanted) {
            endMs.accumulateAndGet(nowMs(), Math::max);
          }
          // One that left early would hand its partitions to another that is still polling.
          allStopped.arriveAndAwaitAdvance();
          endMs.accumulateAndGet(lastReadMs.get(), Math::max);
        }
        if (keepMetrics) {
          metrics.put(index, consumer.metrics());
        }
      }
    }

    private void poll() {
      int records = consumer.poll(POLL_TIME, handler);
      long now = nowMs();
      if (records > 0) {
        lastReadMs.accumulateAndGet(now, Math::max);
        read.addAndGet(records);
        if (now - reported.atMs() >= intervalMs) {
          Mark mark = new Mark(now, meter.amount(), ownJoinTime.totalMs());
          lines.interval(index, reported, mark);
          reported = mark;
        }
      } else if (now - lastReadMs.get() > timeoutMs) {
        timedOut = true;
        stopped = true;
      }
    }

    private void shareChanged(int partitions) {
      if (partitions > 0) {
        joined = true;
      }
      if (!stopped) {
        long now = nowMs();
        joinTime.changed(partitions, now);
        ownJoinTime.changed(partitions, now);
      }
    }
  }
}
