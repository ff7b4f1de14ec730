package io.mqlab.rocketmq.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import java.util.List;

/** RocketMQ's rules, and what the report shows beside their findings. */
public final class Rules {
  static final List<Rule<Snapshot>> ALL =
      Rule.concat(
          BrokerRules.ALL,
          AcknowledgementRules.ALL,
          ReleaseRules.ALL,
          LagRules.ALL,
          QueueRules.ALL);

  private Rules() {}

  public static Diagnosis diagnose(Snapshot cluster) {
    List<String> brokers = cluster.brokers().stream().map(Snapshot.BrokerSet::name).toList();
    HeatMap.Builder traffic =
        new HeatMap.Builder("Messages into each queue, by broker", Gauge.Unit.PER_SECOND, brokers);
    for (Snapshot.Topic topic : cluster.topics().orElse(List.of())) {
      for (Snapshot.Queue queue : topic.queues()) {
        double rate = (double) queue.written() / cluster.seconds();
        traffic.add(queue.broker(), topic.name() + "-" + queue.id(), rate);
      }
    }
    return Diagnosis.of(cluster, ALL)
        .withCount("brokers", brokers::size)
        .withCount("topics", () -> cluster.topics().get().size())
        .with(traffic);
  }

  /** Applies those that judge a run's own topics, and the settings that its figures depend on. */
  public static List<Finding> annotate(Snapshot run) {
    return Diagnosis.of(run, Rule.concat(AcknowledgementRules.ALL, QueueRules.ALL)).annotations();
  }
}
