package io.mqlab.rocketmq.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** RocketMQ's rules, and what the report shows beside their findings. */
public final class Rules {
  static final List<Rule<Snapshot>> ALL =
      Stream.of(
              BrokerRules.ALL,
              AcknowledgementRules.ALL,
              ReleaseRules.ALL,
              List.of(TrafficRules.LAG, TrafficRules.UNEVEN_QUEUES))
          .flatMap(List::stream)
          .toList();

  private Rules() {}

  public static Diagnosis diagnose(Snapshot cluster) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("brokers", Words.count(cluster.brokers().size()));
    Map<String, List<HeatMap.Cell>> rows = new TreeMap<>();
    cluster.brokers().forEach(broker -> rows.put(broker.name(), new ArrayList<>()));
    List<Snapshot.Topic> topics = cluster.topics().ifSeen().orElse(List.of());
    cluster.topics().ifSeen().ifPresent(all -> facts.put("topics", Words.count(all.size())));
    for (Snapshot.Topic topic : topics) {
      for (Snapshot.Queue queue : topic.queues()) {
        rows.computeIfAbsent(queue.broker(), unused -> new ArrayList<>())
            .add(
                new HeatMap.Cell(
                    topic.name() + "-" + queue.id(), (double) queue.written() / cluster.seconds()));
      }
    }
    return Diagnosis.of(cluster, ALL)
        .showing(
            facts,
            topics.isEmpty()
                ? List.of()
                : List.of(
                    HeatMap.of(
                        "Messages into each queue, by broker", Gauge.Unit.PER_SECOND, rows)));
  }

  /** Applies those that brokers' files can answer. */
  public static Diagnosis ofFiles(List<Snapshot.BrokerSet> brokers) {
    String reason = ClusterFiles.NEEDS_CLUSTER;
    return ClusterFiles.diagnose(
        new Snapshot("", 0, brokers, Observed.missing(reason), Observed.missing(reason), List.of()),
        ALL,
        Set.of(
            "single-replica",
            "unclean-election",
            "async-flush",
            "async-replication",
            "min-insync-replicas",
            "controller-defect",
            "dledger-deprecated"));
  }

  /** Applies those that judge a run's own topics, and the settings that its figures depend on. */
  public static List<Finding> annotate(Snapshot run) {
    return Diagnosis.of(
            run,
            Stream.concat(AcknowledgementRules.ALL.stream(), Stream.of(TrafficRules.UNEVEN_QUEUES))
                .toList())
        .annotations();
  }
}
