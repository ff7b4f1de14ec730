package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.Wakeups;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** One thread's part of very many producers. Each sends when its message is due and it has room. */
final class MessageSendLoop {
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(5).toNanos();

  private MessageSendLoop() {}

  static void run(List<MessageSender> senders, LoadSchedule schedule, Clock clock) {
    List<LoadSchedule.Turns> turns =
        senders.stream().map(it -> schedule.turnsOf(it.index, it.producers)).toList();
    Wakeups wakeups = new Wakeups(senders.size());
    Queue<Integer> withRoom = new ConcurrentLinkedQueue<>();
    Thread own = Thread.currentThread();
    List<Runnable> onRoom =
        IntStream.range(0, senders.size())
            .<Runnable>mapToObj(
                at ->
                    () -> {
                      withRoom.add(at);
                      LockSupport.unpark(own);
                    })
            .toList();
    long[] due = new long[1];
    int revision = schedule.revision() - 1;
    for (int sending = senders.size(); sending > 0; ) {
      long now = clock.nanos();
      if (revision != schedule.revision()) {
        revision = schedule.revision();
        wakeups.allAt(now);
      }
      for (Integer at = withRoom.poll(); at != null; at = withRoom.poll()) {
        wakeups.at(at, now);
      }
      int next = wakeups.take(now);
      if (next == Wakeups.NONE) {
        clock.pause(Math.min(wakeups.earliestNanos() - now, LONGEST_PAUSE_NANOS));
      } else if (!senders.get(next).doneSending) {
        long wait = senders.get(next).sendDue(turns.get(next), due, onRoom.get(next));
        sending -= senders.get(next).doneSending ? 1 : 0;
        wakeups.at(next, clock.nanos() + wait);
      }
    }
  }
}
