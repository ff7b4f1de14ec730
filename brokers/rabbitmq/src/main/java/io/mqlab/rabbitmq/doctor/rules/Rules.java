package io.mqlab.rabbitmq.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** RabbitMQ's rules, and what the report shows beside their findings. */
public final class Rules {
  static final List<Rule<Snapshot>> ALL =
      Rule.concat(
          NodeRules.ALL,
          BacklogRules.ALL,
          LayoutRules.ALL,
          ConnectionRules.ALL,
          ConnectionRules.SIZES,
          PrefetchRules.ALL,
          SafetyRules.ALL);

  /** Those that need no more than a run knows of its own queues and clients. */
  private static final List<Rule<Snapshot>> OF_A_RUN =
      Rule.concat(
          SafetyRules.ALL,
          ConnectionRules.SIZES,
          List.of(BacklogRules.LAZY, LayoutRules.PRIORITIES, PrefetchRules.UNLIMITED));

  private Rules() {}

  public static Diagnosis diagnose(Snapshot cluster) {
    Diagnosis found =
        Diagnosis.of(cluster, ALL)
            .withFact("RabbitMQ", () -> cluster.overview().text("rabbitmq_version"))
            .withFact("nodes", () -> nodes(cluster))
            .withCount("queues", () -> cluster.visibleQueues().size())
            .withCount("connections", () -> cluster.total("connections"))
            .withCount("channels", () -> cluster.total("channels"));
    if (cluster.hasRates()) {
      found =
          found
              .withFact("messages in", () -> Words.rate(cluster.overview().published()))
              .with(heatMap(cluster, "into", Gauge.Unit.PER_SECOND, WatchedItem::published));
    }
    return found.with(
        heatMap(cluster, "in", Gauge.Unit.NUMBER, it -> (double) it.number("messages")));
  }

  private static String nodes(Snapshot cluster) {
    int running = cluster.runningNodes().size();
    int all = cluster.nodes().size();
    return (running < all ? Words.count(running) + " of " : "") + Words.count(all);
  }

  public static List<Finding> annotate(Snapshot run) {
    return Diagnosis.of(run, OF_A_RUN).annotations();
  }

  private static HeatMap.Builder heatMap(
      Snapshot cluster, String where, Gauge.Unit unit, ToDoubleFunction<WatchedItem> figure) {
    List<WatchedItem> nodes = Observed.attempt(cluster::nodes).orElse(List.of());
    List<String> names = nodes.stream().map(it -> it.text("name")).sorted().toList();
    HeatMap.Builder map =
        new HeatMap.Builder("Messages " + where + " each queue, by node", unit, names);
    Observed.attempt(cluster::visibleQueues).orElse(List.of()).stream()
        .filter(it -> it.item().has("messages"))
        .sorted(Comparator.comparing(QueueSnapshot::leader))
        .forEach(it -> map.add(it.leader(), it.name(), figure.applyAsDouble(it.item())));
    return map;
  }
}
