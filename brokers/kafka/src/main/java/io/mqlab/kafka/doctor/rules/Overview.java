package io.mqlab.kafka.doctor.rules;

import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the report shows of a cluster beside the findings. */
public final class Overview {
  private Overview() {}

  public static Map<String, String> facts(Snapshot cluster) {
    Map<String, String> facts = new LinkedHashMap<>();
    cluster.tools().version().ifPresent(version -> facts.put("Kafka", version + "+"));
    facts.put("brokers", Words.count(cluster.brokers().size()));
    cluster
        .topics()
        .ifSeen()
        .ifPresent(
            topics -> {
              facts.put("topics", Words.count(topics.size()));
              facts.put(
                  "partitions",
                  Words.count(topics.stream().mapToLong(it -> it.partitions().size()).sum()));
              if (topics.stream().allMatch(TopicSnapshot::measured)) {
                long written = topics.stream().mapToLong(TopicSnapshot::written).sum();
                facts.put("messages in", Words.rate((double) written / cluster.span().seconds()));
              }
            });
    cluster.groups().ifSeen().ifPresent(groups -> facts.put("groups", Words.count(groups.size())));
    return facts;
  }

  public static List<HeatMap> heatMaps(Snapshot cluster) {
    Map<String, List<HeatMap.Cell>> traffic = rows(cluster);
    Map<String, List<HeatMap.Cell>> stored = rows(cluster);
    for (TopicSnapshot topic : cluster.topics().ifSeen().orElse(List.of())) {
      for (TopicSnapshot.Partition part : topic.partitions()) {
        String name = topic.name() + "-" + part.index();
        part.offsets()
            .ifPresent(
                offsets ->
                    add(
                        traffic,
                        part.leader(),
                        name,
                        (double) offsets.written() / cluster.span().seconds()));
        part.bytes().forEach((broker, bytes) -> add(stored, broker, name, (double) bytes));
      }
    }
    return Stream.of(
            HeatMap.of("Messages into each partition, by leader", Gauge.Unit.PER_SECOND, traffic),
            HeatMap.of("Size of each replica, by broker", Gauge.Unit.BYTES, stored))
        .filter(map -> map.rows().stream().anyMatch(row -> row.count() > 0))
        .toList();
  }

  private static Map<String, List<HeatMap.Cell>> rows(Snapshot cluster) {
    Map<String, List<HeatMap.Cell>> rows = new LinkedHashMap<>();
    cluster.brokers().forEach(it -> rows.put(Snapshot.BrokerNode.name(it.id()), new ArrayList<>()));
    return rows;
  }

  private static void add(
      Map<String, List<HeatMap.Cell>> rows, int broker, String name, double value) {
    Optional.ofNullable(rows.get(Snapshot.BrokerNode.name(broker)))
        .ifPresent(cells -> cells.add(new HeatMap.Cell(name, value)));
  }
}
