package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Queue;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Topic;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Imbalance among a topic's queues. */
final class QueueRules {
  private static final double UNEVEN = 3;
  private static final long FEWEST_WRITTEN = 200;
  private static final long FEWEST_IN_ONE_INTERVAL = 10_000;
  private static final double WARNED_RATE = 50;

  static final List<Rule<Snapshot>> ALL = List.of(new Rule<>("uneven-queues", QueueRules::uneven));

  private QueueRules() {}

  private static void uneven(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("topic");
    for (Topic topic : cluster.topics().get()) {
      List<Queue> queues = topic.queues().stream().filter(Queue::writable).toList();
      long written = queues.stream().mapToLong(Queue::written).sum();
      if (queues.size() < 2 || written < FEWEST_WRITTEN) {
        continue;
      }
      Queue busiest = Collections.max(queues, Comparator.comparingLong(Queue::written));
      // A batch goes to one queue, and the next to another.
      int intervals = busiest.ends().size() - 1;
      long lasting =
          IntStream.range(0, intervals)
              .filter(at -> outweighs(busiest, queues, it -> it.writtenIn(at)))
              .count();
      if (lasting == intervals && (intervals > 1 || written >= FEWEST_IN_ONE_INTERVAL)) {
        double rate = (double) written / cluster.seconds();
        found.add(
            rate >= WARNED_RATE ? WARNING : INFO,
            topic.name(),
            rate,
            "sent %s of %s to the queue %s, and none to %s of its %s queues"
                .formatted(
                    Words.percent((double) busiest.written() / (double) written),
                    Words.count(written, "message"),
                    busiest.name(),
                    queues.stream().filter(it -> it.written() == 0).count(),
                    queues.size()),
            cluster.mqadmin("topicStatus", "-t", topic.name()));
      }
    }
    found.report(
        "A queue is read by one consumer of a group, so the busiest sets the pace. The cause is a"
            + " hot or rare sharding key, or producers that name their queue.",
        "Give the MessageQueueSelector a key with more values, or send without one where order does"
            + " not matter.");
    cluster.gaps().forEach(output::notChecked);
  }

  /** Whether it took far more of the watch's messages than the others. */
  static boolean isBusiest(Queue queue, List<Queue> all) {
    return outweighs(queue, all, Queue::written);
  }

  private static boolean outweighs(Queue queue, List<Queue> all, ToLongFunction<Queue> written) {
    long own = written.applyAsLong(queue);
    return own > 0
        && (double) own * (all.size() - 1)
            >= UNEVEN * (double) (all.stream().mapToLong(written).sum() - own);
  }
}
