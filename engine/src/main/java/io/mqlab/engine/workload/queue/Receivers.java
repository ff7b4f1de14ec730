package io.mqlab.engine.workload.queue;

import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.ConsumerSet;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.scenario.Load;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.PartitionTable;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.lab.fault.ClientTargets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** All of a run's consumers, each on its own thread unless the session serves them in sets. */
final class Receivers implements AutoCloseable, ClientTargets {
  private static final Duration STOP_TIME = Duration.ofSeconds(15);

  /** To join, or to leave. */
  static final Duration TIME_FOR_EACH = Duration.ofMillis(20);

  private static final Duration LATELY = Duration.ofSeconds(1);

  private final List<GroupProgress> groups = new ArrayList<>();
  private final List<Receiver> receivers = new CopyOnWriteArrayList<>();
  private final ThreadSet threads;
  private final ClientContext context;
  private final MessageSession session;
  private final Meter meter;
  private volatile boolean stopped;

  /** What one group has read in a run with no producers. */
  static final class GroupProgress {
    private final PartitionTable<long[]> nextOffsets = new PartitionTable<>(() -> new long[1]);
    private long taken;
    private long firstPollNanos = Long.MAX_VALUE;

    /** Whether the offset is beyond those already read: a rebalance may bring some again. */
    synchronized boolean isNew(int topic, int partition, long offset) {
      long[] next = nextOffsets.get(topic, partition);
      if (offset >= 0 && offset < next[0]) {
        return false;
      }
      next[0] = offset + 1;
      return true;
    }

    synchronized boolean take(long limit, long pollBeganNanos) {
      if (taken == limit) {
        return false;
      }
      taken++;
      firstPollNanos = Math.min(firstPollNanos, pollBeganNanos);
      return true;
    }

    synchronized long taken() {
      return taken;
    }

    synchronized long firstPollNanos() {
      return firstPollNanos;
    }
  }

  Receivers(ClientContext context, MessageSession session, Meter meter, ThreadSet.Failure failure) {
    this.context = context;
    this.session = session;
    this.meter = meter;
    this.threads = new ThreadSet(failure);
  }

  /** Starts this shard's own consumers, or else those of all the others. */
  void start(Shard shard, boolean own) {
    Load load = context.scenario().load();
    List<Receiver> fresh = new ArrayList<>();
    for (int group = 0; group < load.readingGroups(); group++) {
      GroupProgress progress = new GroupProgress();
      groups.add(progress);
      Set<Integer> here = Set.copyOf(shard.members(load, group));
      for (int member = 0; member < load.consumers(); member++) {
        if (here.contains(member) == own) {
          fresh.add(
              new Receiver(
                  context,
                  new Recorder.Reader(group, member),
                  meter.receiver(receivers.size() + fresh.size()),
                  progress,
                  () -> stopped));
        }
      }
    }
    receivers.addAll(fresh);
    session
        .ability(ConsumerSet.Factory.class)
        .ifPresentOrElse(sets -> startInSets(sets, fresh), () -> fresh.forEach(this::startAlone));
  }

  private void startInSets(ConsumerSet.Factory sets, List<Receiver> all) {
    for (List<Receiver> share : ClientThreads.dealOut(all, ClientThreads.CORES)) {
      ConsumerSet clients =
          sets.connect(
              share.stream()
                  .map(it -> new ConsumerSet.Member(it.reader.group(), it.reader.member(), it))
                  .toList());
      threads.start(share.get(0).name(), () -> Receiver.run(clients, share));
    }
  }

  private void startAlone(Receiver receiver) {
    Supplier<Consumer> connect =
        () -> session.consumer(receiver.reader.group(), receiver.reader.member());
    Consumer client = connect.get();
    threads.start(receiver.name(), () -> receiver.run(client, connect));
  }

  int count() {
    return receivers.size();
  }

  boolean everyGroup(IntPredicate condition) {
    return IntStream.range(0, context.scenario().load().readingGroups()).allMatch(condition);
  }

  @Override
  public List<Integer> atWork() {
    long lately = context.clock().nanos() - LATELY.toNanos();
    List<Integer> alive =
        IntStream.range(0, receivers.size())
            .filter(it -> receivers.get(it).alive())
            .boxed()
            .toList();
    List<Integer> busy =
        alive.stream().filter(it -> receivers.get(it).workedSince(lately)).toList();
    return busy.isEmpty() ? alive : busy;
  }

  @Override
  public boolean kill(int index) {
    return receivers.get(index).kill(context.clock().after(STOP_TIME));
  }

  @Override
  public void replace(int index) {
    receivers.get(index).replace();
  }

  /** Whether any was stopped in the middle of a message. */
  boolean abandonedWork() {
    return receivers.stream().anyMatch(Receiver::abandonedWork);
  }

  /** In a run with no producers: the fewest messages that any group has read. */
  long fewestTaken() {
    return groups.stream().mapToLong(GroupProgress::taken).min().orElse(0);
  }

  /** In a run with no producers: when the poll that brought the first message began. */
  long firstPollNanos() {
    return groups.stream().mapToLong(GroupProgress::firstPollNanos).min().orElse(Long.MAX_VALUE);
  }

  @Override
  public void close() {
    stopped = true;
    threads.awaitEnd(
        context.clock().after(STOP_TIME.plus(TIME_FOR_EACH.multipliedBy(receivers.size()))));
  }
}
