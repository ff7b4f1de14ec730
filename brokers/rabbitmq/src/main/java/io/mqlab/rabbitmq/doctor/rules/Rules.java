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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** RabbitMQ's rules, and what the report shows beside their findings. */
public final class Rules {
  static final List<Rule<Snapshot>> ALL =
      Stream.of(
              NodeRules.ALL,
              BacklogRules.ALL,
              LayoutRules.ALL,
              ConnectionRules.ALL,
              ConnectionRules.SIZES,
              PrefetchRules.ALL,
              SafetyRules.ALL)
          .flatMap(List::stream)
          .toList();

  /** Those that need no more than a run knows of its own queues and clients. */
  private static final List<Rule<Snapshot>> OF_A_RUN =
      Stream.of(
              SafetyRules.ALL,
              ConnectionRules.SIZES,
              List.of(BacklogRules.LAZY, LayoutRules.PRIORITIES, PrefetchRules.UNLIMITED))
          .flatMap(List::stream)
          .toList();

  private Rules() {}

  public static Diagnosis diagnose(Snapshot cluster) {
    return Diagnosis.of(cluster, ALL).showing(facts(cluster), heatMaps(cluster));
  }

  public static List<Finding> annotate(Snapshot run) {
    return Diagnosis.of(run, OF_A_RUN).annotations();
  }

  /** Why the nodes gave no readings. */
  public static String whyNoReadings(Snapshot cluster) {
    try {
      cluster.needStatistics();
      cluster.nodes();
      return "The nodes did not report it.";
    } catch (Observed.Unseen e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static Map<String, String> facts(Snapshot cluster) {
    Map<String, String> facts = new LinkedHashMap<>();
    BiConsumer<String, Supplier<String>> put =
        (name, value) -> Snapshot.attempt(value).ifSeen().ifPresent(it -> facts.put(name, it));
    put.accept("RabbitMQ", () -> cluster.overview().text("rabbitmq_version"));
    put.accept("nodes", () -> Words.count(cluster.nodes().size()));
    put.accept("queues", () -> Words.count(cluster.visibleQueues().size()));
    put.accept("connections", () -> Words.count(cluster.total("connections")));
    put.accept("channels", () -> Words.count(cluster.total("channels")));
    if (cluster.hasRates()) {
      put.accept("messages in", () -> Words.rate(cluster.overview().published()));
    }
    return facts;
  }

  private static List<HeatMap> heatMaps(Snapshot cluster) {
    List<HeatMap> maps = new ArrayList<>();
    List<QueueSnapshot> queues =
        Snapshot.attempt(cluster::visibleQueues).ifSeen().orElse(List.of()).stream()
            .filter(it -> it.item().has("messages"))
            .toList();
    if (!queues.isEmpty()) {
      if (cluster.hasRates()) {
        maps.add(
            HeatMap.of(
                "Messages into each queue, by node",
                Gauge.Unit.PER_SECOND,
                rows(cluster, queues, WatchedItem::published)));
      }
      maps.add(
          HeatMap.of(
              "Messages in each queue, by node",
              Gauge.Unit.NUMBER,
              rows(cluster, queues, it -> (double) it.number("messages"))));
    }
    return maps;
  }

  private static Map<String, List<HeatMap.Cell>> rows(
      Snapshot cluster, List<QueueSnapshot> queues, ToDoubleFunction<WatchedItem> figure) {
    Map<String, List<HeatMap.Cell>> rows = new TreeMap<>();
    Snapshot.attempt(cluster::nodes)
        .ifSeen()
        .ifPresent(all -> all.forEach(it -> rows.put(it.text("name"), new ArrayList<>())));
    for (QueueSnapshot queue : queues) {
      rows.computeIfAbsent(queue.leader(), unused -> new ArrayList<>())
          .add(new HeatMap.Cell(queue.name(), figure.applyAsDouble(queue.item())));
    }
    return rows;
  }
}
