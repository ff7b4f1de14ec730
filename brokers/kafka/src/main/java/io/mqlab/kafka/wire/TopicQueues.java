package io.mqlab.kafka.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.jspecify.annotations.Nullable;

/** The queues of one topic, and the choice among them. */
final class TopicQueues {
  // Enough to get past a broker that is down, and no more, as there may be thousands.
  private static final int MOST_COMPARED = 16;

  private final List<PartitionQueue> queues = new ArrayList<>();
  private final IntFunction<PartitionQueue> queueOf;
  private final WireSettings settings;
  private final Predicate<PartitionQueue> hasLeader;
  private int turn;

  TopicQueues(
      int partitions,
      IntFunction<PartitionQueue> queueOf,
      WireSettings settings,
      Predicate<PartitionQueue> hasLeader,
      RandomGenerator random) {
    this.queueOf = queueOf;
    growTo(partitions);
    this.settings = settings;
    this.hasLeader = hasLeader;
    this.turn = random.nextInt(queues.size());
  }

  /** Adds queues until there is one for each of so many partitions. */
  void growTo(int partitions) {
    while (queues.size() < partitions) {
      queues.add(queueOf.apply(queues.size()));
    }
  }

  /** A key goes where the official client sends it. Without one, each batch has the next queue. */
  PartitionQueue choose(byte @Nullable [] key) {
    if (key != null && !settings.ignoresKeys()) {
      return queues.get(BuiltInPartitioner.partitionForKey(key, queues.size()));
    }
    if (queues.size() > 1 && queues.get(turn).open() == null) {
      turn = nextTurn();
    }
    return queues.get(turn);
  }

  private int nextTurn() {
    int best = (turn + 1) % queues.size();
    int least = Integer.MAX_VALUE;
    for (int step = 1; step <= Math.min(queues.size(), MOST_COMPARED) && least > 0; step++) {
      int index = (turn + step) % queues.size();
      int backlog = settings.adaptive() ? queues.get(index).backlog() : 0;
      if (backlog < least && hasLeader.test(queues.get(index))) {
        best = index;
        least = backlog;
      }
    }
    return best;
  }
}
