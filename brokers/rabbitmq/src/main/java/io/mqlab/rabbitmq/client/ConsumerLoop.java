package io.mqlab.rabbitmq.client;

import io.mqlab.api.Clock;
import io.mqlab.api.Wakeups;
import io.mqlab.api.broker.ConsumerSet;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Consumers on one thread. Each is polled when something has arrived for it, and now and then
 * besides.
 */
public final class ConsumerLoop implements ConsumerSet {
  /** Then it mends its subscriptions, and sends the acknowledgements that it owes. */
  private static final long BETWEEN_IDLE_POLLS_NANOS = Duration.ofMillis(250).toNanos();

  private final List<Member> members;
  private final List<GroupConsumer> consumers;
  private final Wakeups wakeups;
  private final Queue<Integer> arrivals = new ConcurrentLinkedQueue<>();
  private final long origin = Clock.SYSTEM.nanos();
  private volatile @Nullable Thread sleeper;

  public ConsumerLoop(List<Member> members, Function<Member, GroupConsumer> connect) {
    this.members = members;
    this.consumers = members.stream().map(connect).toList();
    this.wakeups = new Wakeups(members.size());
    wakeups.allAt(0);
    for (int at = 0; at < consumers.size(); at++) {
      Integer own = at;
      consumers.get(at).buffer.onArrival =
          () -> {
            arrivals.add(own);
            LockSupport.unpark(sleeper);
          };
    }
  }

  @Override
  public void poll(Duration wait) {
    sleeper = Thread.currentThread();
    long now = nanos();
    for (Integer at = arrivals.poll(); at != null; at = arrivals.poll()) {
      wakeups.at(at, now);
    }
    int next = wakeups.take(now);
    if (next == Wakeups.NONE) {
      Clock.SYSTEM.pause(Math.min(wait.toNanos(), wakeups.earliestNanos() - now));
      return;
    }
    GroupConsumer consumer = consumers.get(next);
    consumer.poll(Duration.ZERO, members.get(next).handler());
    wakeups.at(next, nanos() + (consumer.buffer.isEmpty() ? BETWEEN_IDLE_POLLS_NANOS : 0));
  }

  @Override
  public void close() {
    consumers.forEach(GroupConsumer::close);
  }

  private long nanos() {
    return Clock.SYSTEM.nanos() - origin;
  }
}
