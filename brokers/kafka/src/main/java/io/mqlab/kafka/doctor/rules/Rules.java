package io.mqlab.kafka.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.Snapshot.BrokerNode;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Kafka's rules, and what the report shows beside their findings. */
public final class Rules {
  static final List<Rule<Snapshot>> ALL =
      Rule.concat(
          NodeRules.ALL,
          ReplicaRules.ALL,
          LagRules.ALL,
          GroupRules.ALL,
          PartitionRules.ALL,
          LoadRules.ALL,
          PlacementRules.ALL,
          TopicRules.CHOICES,
          TopicRules.LAYOUT,
          BatchRules.ALL,
          ReleaseRules.ALL);

  private Rules() {}

  public static Diagnosis diagnose(Snapshot cluster) {
    Diagnosis found = Diagnosis.of(cluster, ALL);
    Optional<Version> version = cluster.tools().version();
    if (version.isPresent()) {
      found = found.withFact("Kafka", () -> version.get() + "+");
    }
    Observed<List<TopicSnapshot>> topics = cluster.topics();
    found =
        found
            .withFact("brokers", () -> brokers(cluster))
            .withCount("topics", () -> topics.get().size())
            .withCount("partitions", () -> sum(topics.get(), it -> it.partitions().size()))
            .withFact("messages in", () -> Words.rate(messagesIn(cluster)))
            .withCount("groups", () -> cluster.groups().get().size());
    return withHeatMaps(found, cluster);
  }

  /** Applies those that judge a run's own topics. */
  public static List<Finding> annotate(Snapshot run) {
    return Diagnosis.of(run, Rule.concat(PartitionRules.ALL, TopicRules.CHOICES, BatchRules.ALL))
        .annotations();
  }

  private static String brokers(Snapshot cluster) {
    Set<Integer> missing = cluster.downBrokers();
    missing.addAll(cluster.absences().fenced());
    int up = cluster.brokers().size();
    return Words.count(up) + (missing.isEmpty() ? "" : " of " + Words.count(up + missing.size()));
  }

  private static double messagesIn(Snapshot cluster) {
    List<TopicSnapshot> topics = cluster.topics().get();
    TopicSnapshot.needOffsets(topics);
    return (double) sum(topics, TopicSnapshot::written) / cluster.span().seconds();
  }

  private static long sum(List<TopicSnapshot> topics, ToLongFunction<TopicSnapshot> figure) {
    return topics.stream().mapToLong(figure).sum();
  }

  private static Diagnosis withHeatMaps(Diagnosis found, Snapshot cluster) {
    List<Integer> up = cluster.brokerIds();
    List<String> names = up.stream().map(BrokerNode::name).toList();
    var traffic =
        new HeatMap.Builder(
            "Messages into each partition, by leader", Gauge.Unit.PER_SECOND, names);
    var stored = new HeatMap.Builder("Size of each replica, by broker", Gauge.Unit.BYTES, names);
    for (TopicSnapshot topic : cluster.topics().orElse(List.of())) {
      for (TopicSnapshot.Partition part : topic.partitions()) {
        String name = topic.name() + "-" + part.index();
        if (part.offsets().isPresent() && up.contains(part.leader())) {
          double rate = (double) part.written() / cluster.span().seconds();
          traffic.add(BrokerNode.name(part.leader()), name, rate);
        }
        part.bytes().entrySet().stream()
            .filter(it -> up.contains(it.getKey()))
            .forEach(
                it -> stored.add(BrokerNode.name(it.getKey()), name, it.getValue().doubleValue()));
      }
    }
    return found.with(traffic).with(stored).with(LagRules.heatMap(cluster));
  }
}
